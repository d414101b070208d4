package io.typedcdc.internal.engine;

import io.typedcdc.Lsn;
import io.typedcdc.internal.source.CaptureInstance;
import io.typedcdc.internal.source.TableIdentity;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The INFO lines of a sync's life. Those about its states follow their commit, so each is written once. */
public record SyncLog(String sync) {
    private static final Logger LOG = LoggerFactory.getLogger("io.typedcdc.CdcSync");

    public void started(int tables) {
        LOG.info("Sync {} has started, with {} {}", sync, tables, tables == 1 ? "table" : "tables");
    }

    public void closed(Optional<Lsn> checkpoint) {
        LOG.info(
                "Sync {} has stopped and is closed{}",
                sync,
                checkpoint.map(lsn -> ", with its checkpoint at " + lsn).orElse(""));
    }

    void turned(boolean stoodBy, boolean standsBy) {
        if (standsBy && !stoodBy) {
            LOG.info("Sync {} stands by, as another instance holds its lease", sync);
        } else if (stoodBy && !standsBy) {
            LOG.info("Sync {} takes over from another instance", sync);
        }
    }

    /** Tells which loads begin and why, and which tables have a new capture instance. */
    void reconciled(Map<Destination, String> ids, Checkpoint before, Checkpoint after, Transitions transitions) {
        ids.forEach((destination, id) -> {
            DestinationState known = before.states().get(id);
            String label = destination.identity().label();
            if (known == null) {
                if (after.stateOf(id).isLoading()) {
                    LOG.info("Sync {} loads {}", sync, label);
                }
                return;
            }
            transitions
                    .reasonToReload(destination)
                    .ifPresent(reason -> LOG.info("Sync {} reloads {}, because {}", sync, label, reason));
            rollover(destination, known.identity().source());
        });
    }

    private void rollover(Destination destination, TableIdentity known) {
        Set<String> instances = destination.identity().source().instances();
        if (known.objectId() != TableIdentity.UNKNOWN && !known.instances().containsAll(instances)) {
            destination.source().captures().stream()
                    .map(capture -> capture.instance())
                    .filter(instance -> !known.instances().contains(instance.identity()))
                    .map(CaptureInstance::name)
                    .forEach(name -> LOG.info(
                            "Sync {} rolls {} over to the new capture instance {}",
                            sync,
                            destination.identity().label(),
                            name));
        }
    }

    /** Tells which loads a commit has ended. */
    void worked(Map<Destination, String> ids, Checkpoint before, Checkpoint after) {
        if (before.states().equals(after.states())) {
            return;
        }
        ids.forEach((destination, id) -> {
            if (before.stateOf(id).isLoading() && !after.stateOf(id).isLoading()) {
                LOG.info("Sync {} has loaded {}", sync, destination.identity().label());
            }
        });
    }
}
