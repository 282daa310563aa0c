package io.oceanid.cdc.format;

import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.JobState;
import io.oceanid.cdc.state.Target;

/**
 * Format 2: the job, each feed and each target as a JSON document of its own, so that a save costs only what changed.
 * Reading throws a {@link FormatException} for anything that writing could not have produced.
 */
public final class Format {
    private Format() {}

    /** Does ahead of time the work that makes a process's first write slow. */
    public static void prepare() {
        StrictJson.prepare(StoredJobState.class);
        StrictJson.prepare(StoredFeed.class);
        StrictJson.prepare(StoredTarget.class);
    }

    public static byte[] write(JobState job) {
        return StrictJson.write(StoredJobState.of(job));
    }

    public static byte[] write(Feed feed) {
        return StrictJson.write(StoredFeed.of(feed));
    }

    public static byte[] write(Target target) {
        return StrictJson.write(StoredTarget.of(target));
    }

    public static JobState readJob(byte[] bytes) {
        return StrictJson.read(bytes, StoredJobState.class).live();
    }

    public static Feed readFeed(byte[] bytes) {
        return StrictJson.read(bytes, StoredFeed.class).live();
    }

    public static Target readTarget(byte[] bytes) {
        return StrictJson.read(bytes, StoredTarget.class).live();
    }
}
