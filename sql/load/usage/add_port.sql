INSERT OR IGNORE INTO node_port (bundle, device, link_layer, rate, sent_bytes, recv_bytes,
                                 sent_packets, send_waits, shared)
VALUES (:bundle, :device, :link_layer, :rate, :sent_bytes, :recv_bytes, :sent_packets, :send_waits,
        :shared)
