package io.typedcdc.kafka;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.typedcdc.internal.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A distributed worker, and its REST API.
 *
 * @param id its host and port, as a task's status names it
 */
public record Worker(String id, Process process, Path log) {
    public static final ObjectMapper JSON = new ObjectMapper();

    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private static final Duration PAUSE = Duration.ofMillis(250);

    /** Creates a connector. If it is given offsets, in the form that {@link #offsets} has, it begins from those. */
    public void create(String name, Map<String, String> config, @Nullable Object offsets) {
        call(
                "POST",
                "/connectors",
                Map.of("name", name, "config", config, "initial_state", offsets == null ? "RUNNING" : "STOPPED"));
        if (offsets != null) {
            call("PATCH", "/connectors/" + name + "/offsets", offsets);
            resume(name);
        }
    }

    /** Returns once its tasks have ended. */
    public void stop(String name) {
        call("PUT", "/connectors/" + name + "/stop", null);
        await(
                name + " to stop",
                () -> status(name).at("/connector/state").asText().equals("STOPPED")
                        && tasks(name).isEmpty());
    }

    public void resume(String name) {
        call("PUT", "/connectors/" + name + "/resume", null);
    }

    /** Returns once its tasks have let go of their databases. */
    public void delete(String name) {
        stop(name);
        call("DELETE", "/connectors/" + name, null);
    }

    public JsonNode offsets(String name) {
        return call("GET", "/connectors/" + name + "/offsets", null);
    }

    /** Returns once so many databases have an offset, and none of them is loading. */
    public void awaitLoads(String name, int databases) {
        await("the loads of " + name, () -> {
            requireNoFailure(name);
            JsonNode offsets = offsets(name).path("offsets");
            return offsets.size() == databases && !offsets.toString().contains("loading=true");
        });
    }

    public List<JsonNode> tasks(String name) {
        List<JsonNode> tasks = new ArrayList<>();
        status(name).path("tasks").forEach(tasks::add);
        return tasks;
    }

    public void requireNoFailure(String name) {
        JsonNode status = status(name);
        if (status.findValuesAsText("state").contains("FAILED")) {
            throw new IllegalStateException(name + " has failed: " + status.findValuesAsText("trace"));
        }
    }

    public Duration cpu() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** With SIGKILL. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    public void await(String what, BooleanSupplier condition) {
        BooleanSupplier alive = () -> {
            if (!process.isAlive()) {
                throw new IllegalStateException("The worker has ended. See " + log);
            }
            return condition.getAsBoolean();
        };
        if (!Waiting.until(alive, PAUSE, Cluster.PATIENCE)) {
            throw new IllegalStateException("Waited in vain for " + what + ". See " + log);
        }
    }

    /** Tries again while the worker is starting or the cluster is rebalancing. Any other refusal is thrown, with its text. */
    public JsonNode call(String method, String path, @Nullable Object body) {
        AtomicReference<HttpResponse<String>> last = new AtomicReference<>();
        await(method + " " + path, () -> {
            HttpResponse<String> response = send(method, path, body);
            last.set(response);
            return response != null && !mayPass(response);
        });
        HttpResponse<String> response = requireNonNull(last.get());
        if (response.statusCode() >= 300) {
            throw new IllegalStateException(method + " " + path + ": " + response.body());
        }
        return parse(response.body());
    }

    public static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private JsonNode status(String name) {
        return call("GET", "/connectors/" + name + "/status", null);
    }

    /** A status is not found until it has been written, and no path is until the worker has started. */
    private static boolean mayPass(HttpResponse<String> response) {
        return Set.of(404, 409, 503).contains(response.statusCode())
                || (response.statusCode() == 500
                        && response.body().matches("(?s).*(timed out|forward REST request|[Rr]ebalance).*"));
    }

    private @Nullable HttpResponse<String> send(String method, String path, @Nullable Object body) {
        try {
            return HTTP.send(
                    HttpRequest.newBuilder(URI.create("http://" + id + path))
                            .header("Content-Type", "application/json")
                            .timeout(Duration.ofMinutes(2))
                            .method(
                                    method,
                                    HttpRequest.BodyPublishers.ofString(
                                            body == null ? "" : JSON.writeValueAsString(body)))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
        } catch (IOException notListeningYet) {
            return null;
        } catch (InterruptedException e) {
            throw Waiting.interrupted(e);
        }
    }
}
