package io.oceanid.cdc.table;

import io.oceanid.cdc.JobHost.Privilege;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.doris.DorisDatabase;
import io.oceanid.doris.DorisTable;
import io.oceanid.types.DorisColumn;
import java.util.List;

/** Makes and drops the tables that rebuilds are loaded into. */
public final class Shadows {
    private final Ledger ledger;
    private final Targets targets;

    public Shadows(Ledger ledger, Targets targets) {
        this.ledger = ledger;
        this.targets = targets;
    }

    /** Gives the table a new, empty shadow. Its name is stored first, so that a crash leaves none unaccounted for. */
    public void create(String name, List<DorisColumn> columns) {
        drop(name);
        TableState table = ledger.table(name);
        DorisDatabase database = targets.permitted(table.target(), Privilege.CREATE, Privilege.ALTER, Privilege.DROP);
        DorisTable original = targets.describe(table.target());
        String digest = database.layoutDigest(table.target());
        String id = database.id(original);
        ledger.commit(edit -> {
            edit.table(name).shadow =
                    "oceanid_shadow_" + edit.base().job().key() + "_" + ++edit.job().shadowsMade + "_" + digest;
            edit.table(name).targetId = id;
        });
        List<DorisColumn> synced = original.columns().stream()
                .filter(column -> table.fed().stream().anyMatch(column.name()::equalsIgnoreCase))
                .toList();
        database.createShadow(targets.definition(ledger.table(name).destination(), columns), table.target(), synced);
    }

    /** A shadow's name ends in a digest of the table that it was modelled on. */
    static boolean outdated(DorisDatabase database, TableState table) {
        return !table.destination().endsWith(database.layoutDigest(table.target()));
    }

    public void drop(String name) {
        String shadow = ledger.table(name).shadow();
        if (shadow != null) {
            targets.database().dropIfExists(shadow);
            ledger.commitTable(name, table -> table.shadow = null);
        }
    }

    /** Drops the shadows of tables that left the job in the middle of a rebuild. */
    public void dropAbandoned() {
        for (TableState table : ledger.current().tables().values()) {
            if (table.shadow() != null && !table.phase().synced()) {
                drop(table.name());
            }
        }
    }
}
