package io.oceanid.cdc.table;

import io.oceanid.cdc.JobHost;
import io.oceanid.cdc.JobSpec;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.doris.Doris;
import io.oceanid.source.Source;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.catalog.Catalog;
import java.time.ZoneId;

/** The collaborators that decide about a job's tables, wired together once for a run or a statement. */
public record TableServices(
        TableScope scope,
        Mappings mappings,
        Targets targets,
        Remedies remedies,
        Eligibility eligibility,
        Shadows shadows,
        Intents intents,
        TargetCheck targetCheck) {

    public static TableServices of(
            JobSpec spec, Source source, Binlog binlog, Doris doris, JobHost host, Ledger ledger) {
        TableScope scope = new TableScope(
                spec.scope(), spec.source(), ledger.current().job().namesIgnoreCase());
        Mappings mappings = new Mappings(scope, ZoneId.of(ledger.current().job().zone()));
        Targets targets = new Targets(doris.database(spec.target().database()), spec.target(), host, ledger);
        Remedies remedies = new Remedies(spec, scope, mappings, targets);
        return new TableServices(
                scope,
                mappings,
                targets,
                remedies,
                new Eligibility(scope, mappings, targets, source.dialect()),
                new Shadows(ledger, targets),
                new Intents(ledger, binlog, mappings, targets, remedies),
                new TargetCheck(ledger, new Catalog(source), mappings, targets, remedies));
    }

    /** Carries out a table's intents and checks the result. No load to the table may be in flight. */
    public void settle(String table) {
        targetCheck.checkPastLoads(table);
        intents.apply(table);
        targetCheck.enforce(table);
    }
}
