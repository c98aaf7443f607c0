/* A step's start is stored by position in these tables, so a change raises PORTS_VERSION. */
#include "common/port_layouts.h"

/* clang-format off */
#define WRAPPING(counter, file, bits) { file, PORT_##counter, PORT_WRAPS, bits, 1, 0 }
#define WIDE(counter, file) WRAPPING(counter, file, 64)
#define TELEMETRY(counter, name) WRAPPING(counter, "device/telemetry/" name, 56)
#define COLUMN(counter, name, column) { name, PORT_##counter, PORT_WRAPS, 64, 1, column }

/* InfiniBand's PortCounters stay at their highest value until someone resets them. */
#define STICKING(counter, name, bits) { "counters/" name, PORT_##counter, PORT_STICKS, bits, 1, 0 }

/* Most adapters have 64 bits for these, and pass the value at which older ones stick. */
#define STANDARD_TRAFFIC(word_bytes) \
    { "counters/port_xmit_data", PORT_SENT_BYTES, PORT_STICKS, 32, word_bytes, 0 }, \
    { "counters/port_rcv_data", PORT_RECV_BYTES, PORT_STICKS, 32, word_bytes, 0 }, \
    STICKING(SENT_PACKETS, "port_xmit_packets", 32), \
    STICKING(RECV_PACKETS, "port_rcv_packets", 32)

#define DRIVER_TRAFFIC \
    WIDE(SENT_BYTES, "hw_counters/tx_bytes"), \
    WIDE(RECV_BYTES, "hw_counters/rx_bytes"), \
    WIDE(SENT_PACKETS, "hw_counters/tx_pkts"), \
    WIDE(RECV_PACKETS, "hw_counters/rx_pkts")

/* Each makes the sender go back: an acknowledgement was late, or showed a gap. */
#define MLX5_RETRIES \
    WRAPPING(RETRIES, "hw_counters/local_ack_timeout_err", 32), \
    WRAPPING(RETRIES, "hw_counters/packet_seq_err", 32), \
    WRAPPING(RETRIES, "hw_counters/implied_nak_seq_err", 32)

#define EACH_TRAFFIC_CLASS(counter, stem) \
    TELEMETRY(counter, stem "0"), TELEMETRY(counter, stem "1"), TELEMETRY(counter, stem "2"), \
    TELEMETRY(counter, stem "3"), TELEMETRY(counter, stem "4"), TELEMETRY(counter, stem "5"), \
    TELEMETRY(counter, stem "6"), TELEMETRY(counter, stem "7")

const struct port_layout port_layouts[PORT_LAYOUTS] = {
    [LAYOUT_INFINIBAND] = { "InfiniBand", .sources = {
        STANDARD_TRAFFIC(4),
        STICKING(SEND_WAITS, "port_xmit_wait", 32),
        STICKING(ERRORS, "symbol_error", 16),
        STICKING(ERRORS, "port_rcv_errors", 16),
        STICKING(ERRORS, "link_error_recovery", 8),
        STICKING(DROPS, "port_xmit_discards", 16),
        STICKING(LINK_DOWNS, "link_downed", 8),
        MLX5_RETRIES,
    } },
    /* hfi1 fills the standard files with flits of 8 bytes, and leaves port_xmit_wait at 0. */
    [LAYOUT_OMNI_PATH] = { "Omni-Path", "hw_counters/TxWait", {
        STANDARD_TRAFFIC(8),
        WIDE(SEND_WAITS, "hw_counters/TxWait"),
        STICKING(ERRORS, "port_rcv_errors", 16),
        STICKING(ERRORS, "link_error_recovery", 8),
        STICKING(DROPS, "port_xmit_discards", 16),
        STICKING(LINK_DOWNS, "link_downed", 8),
    } },
    [LAYOUT_EFA] = { "EFA", "hw_counters/rdma_read_wrs", {
        DRIVER_TRAFFIC,
        WIDE(DROPS, "hw_counters/rx_drops"),
        WIDE(RETRIES, "hw_counters/retrans_pkts"),
    } },
    /* A RoCE port counts only RDMA. Its interface has the other traffic, and the link's errors. */
    [LAYOUT_ROCE] = { PORT_TYPE_ROCE, .sources = {
        STANDARD_TRAFFIC(4),
        MLX5_RETRIES,
        WRAPPING(RETRIES, "hw_counters/roce_adp_retrans", 32),
    } },
    [LAYOUT_BROADCOM_ROCE] = { PORT_TYPE_ROCE, "hw_counters/tx_bytes", {
        DRIVER_TRAFFIC,
        WIDE(DROPS, "hw_counters/rx_roce_discards"),
        WIDE(RETRIES, "hw_counters/to_retransmits"),
        WIDE(RETRIES, "hw_counters/seq_err_naks_rcvd"),
    } },
    [LAYOUT_INTEL_ROCE] = { PORT_TYPE_ROCE, "hw_counters/ip4OutOctets", {
        WIDE(SENT_BYTES, "hw_counters/ip4OutOctets"),
        WIDE(SENT_BYTES, "hw_counters/ip6OutOctets"),
        WIDE(RECV_BYTES, "hw_counters/ip4InOctets"),
        WIDE(RECV_BYTES, "hw_counters/ip6InOctets"),
        WIDE(SENT_PACKETS, "hw_counters/ip4OutPkts"),
        WIDE(SENT_PACKETS, "hw_counters/ip6OutPkts"),
        WIDE(RECV_PACKETS, "hw_counters/ip4InPkts"),
        WIDE(RECV_PACKETS, "hw_counters/ip6InPkts"),
        WIDE(DROPS, "hw_counters/ip4InDiscards"),
        WIDE(DROPS, "hw_counters/ip6InDiscards"),
    } },
    /* It sends through its interface, which counts the bytes. */
    [LAYOUT_SOFT_ROCE] = { PORT_TYPE_ROCE, "hw_counters/sent_pkts", {
        WIDE(SENT_PACKETS, "hw_counters/sent_pkts"),
        WIDE(RECV_PACKETS, "hw_counters/rcvd_pkts"),
        WIDE(RETRIES, "hw_counters/completer_retry_err"),
    } },
    [LAYOUT_SLINGSHOT] = { "Slingshot", .sources = {
        TELEMETRY(SENT_BYTES, "hni_sts_tx_ok_octets"),
        TELEMETRY(RECV_BYTES, "hni_sts_rx_ok_octets"),
        EACH_TRAFFIC_CLASS(SENT_PACKETS, "hni_pkts_sent_by_tc_"),
        EACH_TRAFFIC_CLASS(RECV_PACKETS, "hni_pkts_recv_by_tc_"),
        /* Of requests, by default. Classes can pause at the same time, so they are not summed. */
        TELEMETRY(SEND_WAITS, "hni_tx_paused_0"),
        TELEMETRY(ERRORS, "hni_pcs_uncorrected_cw"),
        TELEMETRY(RETRIES, "pct_spt_timeouts"),
        TELEMETRY(RETRIES, "pct_sct_timeouts"),
    } },
    /* rx_errors and tx_errors include the finer kinds, such as rx_crc_errors. */
    [LAYOUT_INTERFACE] = { PORT_TYPE_INTERFACE, .sources = {
        WIDE(SENT_BYTES, "statistics/tx_bytes"),
        WIDE(RECV_BYTES, "statistics/rx_bytes"),
        WIDE(SENT_PACKETS, "statistics/tx_packets"),
        WIDE(RECV_PACKETS, "statistics/rx_packets"),
        WIDE(ERRORS, "statistics/rx_errors"),
        WIDE(ERRORS, "statistics/tx_errors"),
        WIDE(DROPS, "statistics/rx_dropped"),
        WIDE(DROPS, "statistics/rx_missed_errors"),
        WIDE(DROPS, "statistics/tx_dropped"),
        WRAPPING(LINK_DOWNS, "carrier_down_count", 32),
    } },
    /* There can be dozens, and the one table takes a twentieth of the time of their files. */
    [LAYOUT_VIRTUAL] = { PORT_TYPE_INTERFACE, .sources = {
        COLUMN(SENT_BYTES, "tx_bytes", 9),
        COLUMN(RECV_BYTES, "rx_bytes", 1),
        COLUMN(SENT_PACKETS, "tx_packets", 10),
        COLUMN(RECV_PACKETS, "rx_packets", 2),
        COLUMN(ERRORS, "rx_errors", 3),
        COLUMN(ERRORS, "tx_errors", 11),
        COLUMN(DROPS, "rx_dropped", 4),
        COLUMN(DROPS, "tx_dropped", 12),
        WRAPPING(LINK_DOWNS, "carrier_down_count", 32),
    } },
};
/* clang-format on */
