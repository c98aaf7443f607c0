INSERT OR IGNORE INTO node_port (bundle, device, type, model, rate, elapsed_ms, sent_bytes,
                                 recv_bytes, sent_packets, recv_packets, send_waits, errors, drops,
                                 retries, link_downs, at_least, mishaps, gaps, shared, matters,
                                 trouble)
VALUES (:bundle, :device, :type, :model, :rate, :elapsed_ms, :sent_bytes, :recv_bytes,
        :sent_packets, :recv_packets, :send_waits, :errors, :drops, :retries, :link_downs,
        :at_least, :mishaps, :gaps, :shared, :matters, :trouble)
