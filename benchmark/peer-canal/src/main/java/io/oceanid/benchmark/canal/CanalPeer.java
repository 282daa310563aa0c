package io.oceanid.benchmark.canal;

import com.alibaba.otter.canal.common.AbstractCanalLifeCycle;
import com.alibaba.otter.canal.parse.inbound.mysql.MysqlEventParser;
import com.alibaba.otter.canal.parse.index.MemoryLogPositionManager;
import com.alibaba.otter.canal.parse.support.AuthenticationInfo;
import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.position.EntryPosition;
import com.alibaba.otter.canal.sink.CanalEventSink;
import com.fasterxml.jackson.core.JsonGenerator;
import io.oceanid.benchmark.peer.PeerRow;
import io.oceanid.benchmark.peer.PeerRun;
import io.oceanid.benchmark.peer.StreamLoadSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Types;
import java.util.List;

/** Canal's binlog parser, which hands its entries straight to the lean sink, with no store, server or client. */
public final class CanalPeer {
    private static final int SERVER_ID = 5700;

    private CanalPeer() {}

    @SuppressWarnings("AddressSelection") // the host is a literal address
    public static void main(String[] args) throws IOException {
        PeerRun run = PeerRun.read(Path.of(args[0]));
        MemoryLogPositionManager positions = new MemoryLogPositionManager();
        positions.start();

        MysqlEventParser parser = new MysqlEventParser();
        parser.setDestination("benchmark");
        parser.setSlaveId(SERVER_ID);
        InetSocketAddress source = new InetSocketAddress(InetAddress.getByName(run.host()), run.port());
        parser.setMasterInfo(new AuthenticationInfo(source, run.user(), run.password()));
        parser.setMasterPosition(new EntryPosition(run.binlogFile(), run.binlogPosition()));
        parser.setLogPositionManager(positions);
        parser.setEventSink(new Loads(new StreamLoadSink(run.endpoint())));
        parser.setDetectingEnable(false);
        parser.setParallel(run.rows() / run.transactions() >= Long.parseLong(run.take("parallel.from.rows")));
        parser.setParallelThreadSize(Integer.parseInt(run.take("parser.parallelThreadSize")));
        parser.setParallelBufferSize(Integer.parseInt(run.take("parser.parallelBufferSize")));
        parser.setReceiveBufferSize(Integer.parseInt(run.take("network.receiveBufferSize")));
        run.requireAllTaken();
        // Canal has logged the error, and would try again for ever. The harness reports the end of the process.
        parser.setParserExceptionHandler(unused -> Runtime.getRuntime().halt(1));
        parser.start();
    }

    private static final class Loads extends AbstractCanalLifeCycle implements CanalEventSink<List<CanalEntry.Entry>> {
        private final StreamLoadSink sink;

        Loads(StreamLoadSink sink) {
            this.sink = sink;
        }

        @Override
        public boolean sink(List<CanalEntry.Entry> entries, InetSocketAddress source, String destination)
                throws InterruptedException {
            try {
                for (CanalEntry.Entry entry : entries) {
                    if (entry.getEntryType() == CanalEntry.EntryType.ROWDATA) {
                        write(entry);
                    }
                }
                return true;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** The parser gives rows only as serialized protobuf, so each of Canal's consumers has to parse them. */
        private void write(CanalEntry.Entry entry) throws IOException, InterruptedException {
            CanalEntry.RowChange change = CanalEntry.RowChange.parseFrom(entry.getStoreValue());
            String table = entry.getHeader().getTableName();
            boolean deleted = change.getEventType() == CanalEntry.EventType.DELETE;
            for (CanalEntry.RowData row : change.getRowDatasList()) {
                sink.write(new Row(
                        table,
                        deleted ? row.getBeforeColumnsList().subList(0, 1) : row.getAfterColumnsList(),
                        deleted));
            }
        }

        @Override
        public void interrupt() {
            // The sink lasts as long as the process.
        }
    }

    private record Row(String table, List<CanalEntry.Column> columns, boolean deleted) implements PeerRow {
        @Override
        public void write(JsonGenerator out) throws IOException {
            out.writeStartObject();
            for (CanalEntry.Column column : columns) {
                out.writeFieldName(column.getName());
                if (column.getIsNull()) {
                    out.writeNull();
                } else {
                    // Canal has already printed every value. It gives an ENUM as its number, and is not made to look it
                    // up.
                    switch (column.getSqlType()) {
                        case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.DOUBLE ->
                            out.writeNumber(column.getValue());
                        default -> out.writeString(column.getValue());
                    }
                }
            }
            out.writeFieldName(DELETE_SIGN);
            out.writeNumber(deleted ? 1 : 0);
            out.writeEndObject();
        }
    }
}
