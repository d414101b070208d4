package io.typedcdc.benchmarks.contender;

import io.typedcdc.benchmarks.data.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** The CPU time of the source's and the target's processes, which must run on this machine, under Linux. */
public final class ServerCpu {
    private static final Duration TICK = Duration.ofMillis(10);

    private static final List<ProcessHandle> SERVERS = Stream.concat(
                    Stream.of(Servers.babelfishAsPostgres(), Servers.postgresTarget())
                            .map(ServerCpu::postmaster),
                    mariaDb())
            .distinct()
            .toList();

    private ServerCpu() {}

    public static Duration used() {
        return TICK.multipliedBy(SERVERS.stream()
                .flatMap(server -> Stream.concat(Stream.of(server), server.children()))
                .mapToLong(ServerCpu::ticks)
                .sum());
    }

    /** Its own and those of its children that have ended. */
    private static long ticks(ProcessHandle process) {
        try {
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
            String[] afterName = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return Arrays.stream(afterName, 11, 15).mapToLong(Long::parseLong).sum();
        } catch (IOException ended) {
            return 0;
        }
    }

    private static Stream<ProcessHandle> mariaDb() {
        if (!Servers.hasMariaDb()) {
            return Stream.empty();
        }
        try {
            Path file = Path.of(Servers.text(Servers.mariaDb("", ""), "SELECT @@pid_file"));
            return ProcessHandle.of(Long.parseLong(Files.readString(file).strip())).stream();
        } catch (SQLException | IOException e) {
            throw new IllegalStateException("bench.cpu needs the servers on this machine", e);
        }
    }

    private static ProcessHandle postmaster(DataSource server) {
        try {
            String pid = Servers.text(server, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'");
            return ProcessHandle.of(Long.parseLong(pid))
                    .flatMap(ProcessHandle::parent)
                    .orElseThrow(() -> new IllegalStateException("bench.cpu needs the servers on this machine"));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
