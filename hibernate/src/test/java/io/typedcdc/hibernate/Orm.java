package io.typedcdc.hibernate;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.boot.model.naming.PhysicalNamingStrategy;
import org.hibernate.cfg.Configuration;

/** Real Hibernate, set up as this version of Spring Boot sets it up. */
final class Orm implements AutoCloseable {
    static final String SQL_SERVER = "org.hibernate.dialect.SQLServerDialect";
    static final String H2 = "org.hibernate.dialect.H2Dialect";
    static final int VERSION = org.hibernate.Version.getVersionString().charAt(0) - '0';

    private final SessionFactory factory;

    Orm(DataSource database, String dialect, Map<String, String> settings, List<Class<?>> classes) {
        Configuration configuration = new Configuration();
        Properties properties = configuration.getProperties();
        properties.putAll(bootDefaults());
        properties.put("hibernate.dialect", dialect);
        properties.put("hibernate.boot.allow_jdbc_metadata_access", "false");
        properties.put("hibernate.hbm2ddl.halt_on_error", "true");
        properties.put("jakarta.persistence.nonJtaDataSource", database);
        properties.putAll(settings);
        classes.forEach(configuration::addAnnotatedClass);
        this.factory = configuration.buildSessionFactory();
    }

    static PhysicalNamingStrategy bootNaming() throws ReflectiveOperationException {
        return Class.forName(
                        bootDefaults().get("hibernate.physical_naming_strategy").toString())
                .asSubclass(PhysicalNamingStrategy.class)
                .getConstructor()
                .newInstance();
    }

    /** All rows of the entity, each as {@link Contents} has it. */
    List<Object> load(Class<?> entity, Set<String> except) {
        try (Session session = factory.openSession()) {
            return session
                    .createSelectionQuery(
                            "from " + factory.getMetamodel().entity(entity).getName(), entity)
                    .stream()
                    .map(row -> Contents.of(row, except))
                    .toList();
        }
    }

    void persist(Object... entities) {
        factory.inTransaction(session -> Arrays.stream(entities).forEach(session::persist));
    }

    @Override
    public void close() {
        factory.close();
    }

    /** The two lines have these classes in different packages. */
    private static Map<?, ?> bootDefaults() {
        String home = VERSION >= 7
                ? "org.springframework.boot.hibernate.autoconfigure."
                : "org.springframework.boot.autoconfigure.orm.jpa.";
        try {
            Class<?> properties = Class.forName(home + "HibernateProperties");
            Class<?> settings = Class.forName(home + "HibernateSettings");
            var determine = properties.getMethod("determineHibernateProperties", Map.class, settings);
            var noSettings = settings.getDeclaredConstructor();
            noSettings.setAccessible(true);
            return (Map<?, ?>)
                    determine.invoke(properties.getConstructor().newInstance(), Map.of(), noSettings.newInstance());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(home, e);
        }
    }
}
