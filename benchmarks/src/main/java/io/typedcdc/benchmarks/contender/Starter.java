package io.typedcdc.benchmarks.contender;

import com.zaxxer.hikari.HikariDataSource;
import io.typedcdc.StartPoint;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Target;
import io.typedcdc.spring.CdcSyncDefinition;
import io.typedcdc.spring.TypedCdcAutoConfiguration;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** A sync that the Spring Boot starter runs, on a HikariCP pool and Spring's transactions. */
public final class Starter {
    private Starter() {}

    public static Timing replicate(Source source) throws Exception {
        CompletableFuture<Stopwatch> began = new CompletableFuture<>();
        CompletableFuture<CompletableFuture<Timing>> ended = new CompletableFuture<>();
        CdcSyncDefinition definition = new CdcSyncDefinition("bench", sync -> {
            source.tables().forEach(sync::replicate);
            sync.startFrom(StartPoint.after(source.start()));
            ended.complete(TypedCdc.ending(sync, source.changes(), began));
        });
        try (Target target = Target.create(Target.Kind.POSTGRES, source);
                HikariDataSource pool = new HikariDataSource();
                AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            pool.setDataSource(target.dataSource());
            context.registerBean("dataSource", DataSource.class, () -> pool, bean -> bean.setPrimary(true));
            context.registerBean("cdcSource", DataSource.class, source::dataSource);
            context.registerBean(PlatformTransactionManager.class, () -> new JdbcTransactionManager(pool));
            context.registerBean(CdcSyncDefinition.class, () -> definition);
            context.register(TypedCdcAutoConfiguration.class);
            context.refresh();
            began.complete(new Stopwatch());
            Timing time = ended.get().get();
            target.requireRowsOf(source);
            return time;
        }
    }
}
