package io.typedcdc.contract.life;

import io.typedcdc.CdcTable;
import io.typedcdc.Replica;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * One build of an application.
 *
 * @param className what its entities' names begin with
 * @param handled the tables whose changes go to a change handler, and to the transaction handler if it has one
 */
record Version(String className, List<Copy> replicas, List<Integer> handled, int windowSize, int loadConnections) {
    /**
     * A replica.
     *
     * @param every it has the rows whose id is a multiple of this, which is its revision too
     * @param crossed whether two columns are written under each other's names
     */
    record Copy(int table, String into, int every, boolean crossed) {
        Replica<Entry, Integer> of(CdcTable<Entry, Integer> entity) {
            Replica<Entry, Integer> replica = Replica.of(entity).into(into);
            replica = every == 1 ? replica : replica.where(this::keeps).revision(every);
            return crossed ? replica.column(Entry.PARENT, "stmt").column(Entry.STATEMENT, "parent") : replica;
        }

        boolean keeps(Entry entry) {
            return entry.id() % every == 0;
        }

        String query() {
            return "SELECT id, " + (crossed ? "stmt, parent" : "parent, stmt") + " FROM " + into + " ORDER BY id";
        }
    }

    /** @param linked whether the first two replicas have a foreign key, and so must stay as they are */
    static Version random(Random random, boolean linked, boolean bulk) {
        List<Copy> replicas = new ArrayList<>();
        List<Integer> handled = new ArrayList<>();
        for (int table = 0; table < SourceWorld.TABLES; table++) {
            boolean plain = (linked && table < 2) || random.nextInt(3) > 0;
            if (table == 0 || random.nextInt(4) > 0) {
                replicas.add(
                        plain
                                ? new Copy(table, "r" + table, 1, false)
                                : new Copy(
                                        random.nextInt(4) == 0 ? random.nextInt(SourceWorld.TABLES) : table,
                                        "r" + table + (random.nextInt(3) == 0 ? "b" : ""),
                                        1 + random.nextInt(3),
                                        random.nextInt(3) == 0));
            }
            if (random.nextInt(4) > 0) {
                handled.add(table);
            }
        }
        Collections.shuffle(replicas, random);
        Collections.shuffle(handled, random);
        return new Version(
                random.nextBoolean() ? "shop.Table" : "shop.model.Entity",
                replicas,
                handled,
                bulk ? 200 + random.nextInt(400) : 1 + random.nextInt(random.nextBoolean() ? 2 : 8),
                1 + random.nextInt(3));
    }

    /** The same, with one replica in another table. */
    Version moving(String from, String to) {
        return new Version(
                className,
                replicas.stream()
                        .map(copy -> copy.into().equals(from)
                                ? new Copy(copy.table(), to, copy.every(), copy.crossed())
                                : copy)
                        .toList(),
                handled,
                windowSize,
                loadConnections);
    }
}
