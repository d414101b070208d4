package io.typedcdc.contract.engine;

import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A network between a driver and the server under test: a TCP relay on loopback that counts round trips, and can delay
 * them, limit each connection's rate, or go silent.
 */
public final class Relay implements AutoCloseable {
    private static final Pattern SERVER = Pattern.compile("//([^:;/?]+)(?::(\\d+))?");
    private static final String POSTGRES = "jdbc:postgresql:";
    private static final int PACKET = 1 << 16;

    /** The bytes in flight each way, like TCP's window. At a round trip of 10 ms it allows 800 MB a second. */
    private static final int WINDOW = 4 << 20;

    /** @param bytes empty at the end of the stream */
    @SuppressWarnings("ArrayRecordComponent") // Packets are never compared.
    private record Packet(byte[] bytes, long due) {}

    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicLong roundTrips = new AtomicLong();
    private final AtomicLong bytesAnswered = new AtomicLong();
    private final AtomicBoolean swallowed = new AtomicBoolean();
    private final String url;
    private final long delayNanos;
    private final long bytesPerSecond;

    public Relay(String jdbcUrl) throws IOException {
        this(jdbcUrl, Duration.ZERO);
    }

    public Relay(String jdbcUrl, Duration roundTrip) throws IOException {
        this(jdbcUrl, roundTrip, Long.MAX_VALUE);
    }

    /** @param bytesPerSecond of each connection, each way */
    public Relay(String jdbcUrl, Duration roundTrip, long bytesPerSecond) throws IOException {
        Matcher server = SERVER.matcher(jdbcUrl);
        if (!server.find()) {
            listener.close();
            throw new IllegalArgumentException("The URL names no host");
        }
        String host = server.group(1);
        int usualPort = jdbcUrl.startsWith(POSTGRES) ? 5432 : 1433;
        int port = server.group(2) == null ? usualPort : Integer.parseInt(server.group(2));
        this.url = server.replaceFirst("//localhost:" + listener.getLocalPort());
        this.delayNanos = roundTrip.toNanos() / 2;
        this.bytesPerSecond = bytesPerSecond;
        inBackground(() -> {
            while (true) {
                new Link(listener.accept(), new Socket(host, port)).open();
            }
        });
    }

    /** The URL that it was given, leading through the relay. */
    public String url() {
        return url;
    }

    /** A driver's own data source for {@link #url()}. */
    public DataSource dataSource() {
        if (url.startsWith(POSTGRES)) {
            PGSimpleDataSource postgres = new PGSimpleDataSource();
            postgres.setURL(url);
            return postgres;
        }
        SQLServerDataSource sqlServer = new SQLServerDataSource();
        sqlServer.setURL(url);
        return sqlServer;
    }

    /** How often a client has begun to send, first or after an answer. Logins count. */
    public long roundTrips() {
        return roundTrips.get();
    }

    public long bytesAnswered() {
        return bytesAnswered.get();
    }

    /** They forward nothing more, as a dead network does. */
    public void silenceOpenConnections() {
        links.forEach(link -> link.silent = true);
        swallowed.set(false);
    }

    public boolean hasSwallowedBytes() {
        return swallowed.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Link link : links) {
            link.close();
        }
    }

    private static void inBackground(Callable<?> work) {
        // Each ends with an exception when its socket is closed, which the task keeps to itself.
        Thread thread = new Thread(new FutureTask<>(work), "relay");
        thread.setDaemon(true);
        thread.start();
    }

    /** One connection. Each way, one thread takes packets in and another sends them on when they are due. */
    private final class Link {
        private final Socket client;
        private final Socket server;
        private final AtomicBoolean answered = new AtomicBoolean(true);
        private volatile boolean silent;

        Link(Socket client, Socket server) {
            this.client = client;
            this.server = server;
        }

        void open() throws IOException {
            links.add(this);
            new Way(client, server).open();
            new Way(server, client).open();
        }

        void close() throws IOException {
            links.remove(this);
            try (server) {
                client.close();
            }
        }

        private final class Way {
            private final Socket from;
            private final Socket to;
            private final BlockingQueue<Packet> inFlight = new LinkedBlockingQueue<>();
            private final Semaphore room = new Semaphore(WINDOW);

            Way(Socket from, Socket to) {
                this.from = from;
                this.to = to;
            }

            void open() throws IOException {
                to.setTcpNoDelay(true);
                inBackground(this::receive);
                inBackground(this::send);
            }

            private Void receive() throws IOException, InterruptedException {
                try {
                    InputStream in = from.getInputStream();
                    byte[] buffer = new byte[PACKET];
                    long lineIsFree = System.nanoTime();
                    for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                        if (silent) {
                            swallowed.set(true);
                            continue;
                        }
                        if (from.equals(client) && answered.getAndSet(false)) {
                            roundTrips.incrementAndGet();
                        }
                        room.acquire(length);
                        lineIsFree = Math.max(lineIsFree, System.nanoTime()) + length * 1_000_000_000L / bytesPerSecond;
                        inFlight.add(new Packet(Arrays.copyOf(buffer, length), lineIsFree + delayNanos));
                    }
                    return null;
                } finally {
                    inFlight.add(new Packet(new byte[0], 0));
                }
            }

            private Void send() throws IOException, InterruptedException {
                try {
                    OutputStream out = to.getOutputStream();
                    for (Packet packet = inFlight.take(); packet.bytes().length > 0; packet = inFlight.take()) {
                        while (packet.due() > System.nanoTime()) {
                            LockSupport.parkNanos(packet.due() - System.nanoTime());
                        }
                        if (to.equals(client)) {
                            answered.set(true);
                            bytesAnswered.addAndGet(packet.bytes().length);
                        }
                        out.write(packet.bytes());
                        room.release(packet.bytes().length);
                    }
                    return null;
                } finally {
                    room.release(WINDOW);
                    if (!silent) {
                        close();
                    }
                }
            }
        }
    }
}
