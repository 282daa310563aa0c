package io.oceanid.cdc.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.cdc.state.Splits;
import java.util.List;
import org.junit.jupiter.api.Test;

class CopyProgressTest {
    private static Splits loaded(long finishedSplits, long rows) {
        return new Splits(null, List.of(), null, false, finishedSplits, rows, 10_000);
    }

    @Test
    void rowsCountWhenTheyAreReadOrElseWhenTheyAreLoaded() {
        var progress = new CopyProgress(false, false, 1000, loaded(2, 2000));
        progress.read(300);
        assertThat(progress.rows()).isEqualTo(2300);
        progress.loaded(loaded(3, 3000));
        assertThat(progress.rows()).isEqualTo(3000);
    }

    @Test
    void underAThrottleBurstsOfReadsAndLoadsDoNotShow() {
        var progress = new CopyProgress(true, false, 1000, loaded(0, 0));
        progress.read(1000);
        progress.loaded(loaded(1, 1000));
        progress.admitted(20);
        assertThat(progress.rows()).isEqualTo(20);
    }

    @Test
    void rowsThatAFilterLeavesOutCountAsPassed() {
        var progress = new CopyProgress(false, true, 1000, loaded(0, 0));
        progress.read(50);
        progress.loaded(loaded(5, 50));
        assertThat(progress.rows()).isEqualTo(5000);
    }

    @Test
    void splitsOfWideRowsCountForFewerAfterARestartToo() {
        var progress = new CopyProgress(false, true, 1000, loaded(5, 50));
        progress.cut(100);
        assertThat(progress.rows()).isEqualTo(500);
    }
}
