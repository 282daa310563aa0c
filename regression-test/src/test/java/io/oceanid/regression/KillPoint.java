package io.oceanid.regression;

import io.oceanid.sandbox.Loopback;
import java.util.concurrent.Callable;

/** Places at which the server is killed. A debugger's breakpoint holds it there, so the product needs no hooks. */
enum KillPoint {
    LOADED_BUT_NOT_CHECKPOINTED("cdc.load.Loader", "countFiltered"),
    INTENT_STORED_BUT_NOT_SENT("cdc.doris.DorisFacts", "change"),
    INTENT_SENT_BUT_NOT_RECORDED("cdc.decide.CheckpointEdit", "applied"),
    SHADOW_NAMED_BUT_NOT_CREATED("doris.TableStatements", "createShadow"),
    SPLITS_LOADED_BUT_TABLE_NOT_CLOSED("cdc.copy.Copier", "release"),
    BEFORE_THE_SWAP("doris.TableStatements", "swap"),
    SWAPPED_BUT_NOT_RECORDED("cdc.decide.Shadows", "swapped");

    private final Breakpoint breakpoint;

    KillPoint(String type, String method) {
        breakpoint = new Breakpoint("io.oceanid." + type, method);
    }

    static String jvmOption(int port) {
        return "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=" + Loopback.HOST + ":" + port;
    }

    void hold(int port, Callable<?> provoke) throws Exception {
        breakpoint.hold(port, provoke);
    }
}
