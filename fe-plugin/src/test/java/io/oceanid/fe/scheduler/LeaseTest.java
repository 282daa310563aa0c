package io.oceanid.fe.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.oceanid.fe.store.JobStore;
import io.oceanid.fe.store.Leases;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaseTest {
    @ParameterizedTest
    @CsvSource({"false, 2", "true, 21"})
    void callersThatComeDuringARenewalShareTheNextUnlessItFails(boolean nextFails, int renewals) throws Exception {
        AtomicInteger begun = new AtomicInteger();
        CompletableFuture<Boolean> firstAnswer = new CompletableFuture<>();
        SharedRenewals shared = new SharedRenewals(() -> {
            int number = begun.incrementAndGet();
            return number == 1 ? firstAnswer.join() : !(nextFails && number == 2);
        });
        List<FutureTask<Boolean>> calls = new ArrayList<>();
        while (calls.size() < 21) {
            FutureTask<Boolean> call = new FutureTask<>(shared::renew);
            calls.add(call);
            Thread caller = new Thread(call);
            caller.start();
            await().pollInterval(Duration.ofMillis(1)).until(() -> caller.getState() == Thread.State.WAITING);
        }
        firstAnswer.complete(true);

        int refused = 0;
        for (FutureTask<Boolean> call : calls) {
            refused += call.get() ? 0 : 1;
        }
        assertThat(refused).isEqualTo(nextFails ? 1 : 0);
        assertThat(begun).hasValue(renewals);
    }

    @Test
    void aRenewalIsTrustedOnlyWhileNoOtherServerCanHaveEndedTheLease(@TempDir Path folder) {
        try (JobStore store = JobStore.local(folder.resolve("jobs.db"), "key")) {
            Leases leases = store.leases();
            Duration shortest = Duration.ofSeconds(3);
            Lease lease = Lease.open(leases, "a", shortest);
            long renewed = System.currentTimeMillis();
            lease.prove();

            lease.proveUnlessFresh(renewed);
            assertThat(leases.all().get(0).renewals()).isEqualTo(1);

            leases.close(lease.id());
            assertThatThrownBy(() -> lease.proveUnlessFresh(renewed + shortest.toMillis()))
                    .hasMessageContaining("lost its lease");
            assertThatThrownBy(() -> lease.proveUnlessFresh(renewed)).hasMessageContaining("lost its lease");
        }
    }
}
