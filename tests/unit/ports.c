/* Network devices, on trees that are laid out as the kernel and its drivers document theirs. */
#include "collector/usage/ports.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/files.h"
#include "common/solitude.h"
#include "tests/support/database.h"
#include "tests/support/made_job.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "tests/support/unit.h"

#define TRAFFIC "device, type, rate, sent_bytes, recv_bytes, sent_packets, recv_packets"
#define MISHAPS "errors, drops, retries, link_downs, send_waits"
#define IB "infiniband/mlx5_0/ports/1"

enum { ALONE = 7 };

static struct ports start;

/* files is "name=text;name=text", each below folder. */
static void put(const struct scratch *sys, const char *folder, const char *files)
{
    struct arena arena = { 0 };
    struct error err;

    for (char *rest = arena_printf(&arena, "%s", files), *text; (text = strsep(&rest, ";"));) {
        const char *name = arena_printf(&arena, "%s/%s", folder, strsep(&text, "="));
        char *parent = arena_printf(&arena, "%s", scratch_path(sys, name));
        *strrchr(parent, '/') = '\0';
        assert_int_equal(make_directories(parent, 0700, &err), 0);
        scratch_write(sys, name, arena_printf(&arena, "%s\n", text), strlen(text) + 1);
    }
    arena_free(&arena);
}

static void put_interface(const struct scratch *sys, const char *folder, const char *more)
{
    put(sys, folder,
        "type=1;carrier=1;speed=25000;statistics/tx_bytes=0;statistics/rx_bytes=0;"
        "statistics/tx_packets=0;statistics/rx_packets=0");
    put(sys, folder, more);
}

static void send_through(const struct scratch *sys, const char *folder)
{
    put(sys, folder, "statistics/tx_bytes=1500;statistics/tx_packets=1");
}

static const struct port_places *places_in(const struct scratch *sys)
{
    static struct port_places places;

    places = (struct port_places){ sys->path, scratch_path(sys, "dev") };
    return &places;
}

static void begin(const struct scratch *sys)
{
    ports_find(places_in(sys), &start);
    start.solitude = ALONE;
}

static struct bytes start_file(void)
{
    return (struct bytes){ &start,
                           offsetof(struct ports, items) + start.count * sizeof *start.items };
}

/* Ends the step, and returns those columns of its rows. */
static const char *end_with(const struct scratch *sys, struct bytes file, uint64_t solitude,
                            const char *columns)
{
    struct store *store = open_empty_store();
    struct bundle bundle;
    char sql[256];

    made_step(&bundle, 1, 0, 1, 1, sys->fd);
    ports_add(&bundle, places_in(sys), file, solitude);
    must_load(store, &bundle);
    snprintf(sql, sizeof sql, "SELECT %s FROM node_port ORDER BY device", columns);
    const char *rows = rows_of(store, sql);
    store_close(store);
    return rows;
}

static const char *end(const struct scratch *sys, const char *columns)
{
    return end_with(sys, start_file(), ALONE, columns);
}

static void infiniband_counts_words_and_includes_its_ip_interface(void **state)
{
    const struct scratch *sys = *state;

    put(sys, "infiniband/mlx5_0",
        "device/vendor=0x15b3;device/device=0x101b;ports/2/state=1: DOWN");
    put(sys, IB, "state=4: ACTIVE;link_layer=InfiniBand;rate=200 Gb/sec (4X HDR)");
    put(sys, IB "/counters",
        "port_xmit_data=5000000000;port_rcv_data=10;port_xmit_packets=1;port_rcv_packets=2;"
        "port_xmit_wait=7;symbol_error=1;port_rcv_errors=0;link_error_recovery=0;link_downed=3;"
        "port_xmit_discards=0");
    put(sys, IB "/hw_counters", "local_ack_timeout_err=0;packet_seq_err=5");
    put_interface(sys, "net/ib0", "type=32;device/vendor=0x15b3");
    begin(sys);
    put(sys, IB "/counters",
        "port_xmit_data=5000000250;port_rcv_data=20;port_xmit_packets=4;port_rcv_packets=6;"
        "port_xmit_wait=17;symbol_error=3;port_rcv_errors=4;link_downed=4;port_xmit_discards=9");
    put(sys, IB "/hw_counters", "local_ack_timeout_err=2;packet_seq_err=8");
    send_through(sys, "net/ib0");
    assert_string_equal(end(sys, TRAFFIC ", model"),
                        "mlx5_0:1|InfiniBand|25000000000|1000|40|3|4|15b3:101b");
    assert_string_equal(end(sys, MISHAPS ", mishaps, gaps"),
                        "6|9|5|1|10|symbol_error=2,port_rcv_errors=4,port_xmit_discards=9,"
                        "link_downed=1,local_ack_timeout_err=2,packet_seq_err=3|NULL");
}

static void omni_path_counts_flits(void **state)
{
    const struct scratch *sys = *state;
    const char *port = "infiniband/opap24s0/ports/1";

    put(sys, port,
        "state=4: ACTIVE;link_layer=InfiniBand;rate=100 Gb/sec (4X EDR);hw_counters/TxWait=1;"
        "counters/port_xmit_data=0;counters/port_rcv_data=0;counters/port_xmit_wait=0");
    begin(sys);
    put(sys, port, "hw_counters/TxWait=6;counters/port_xmit_data=100;counters/port_rcv_data=1");
    assert_string_equal(end(sys, "type, rate, sent_bytes, recv_bytes, send_waits"),
                        "Omni-Path|12500000000|800|8|5");
}

static void efa_counts_bytes_and_has_no_errors_to_tell(void **state)
{
    const struct scratch *sys = *state;
    const char *counters = "infiniband/rdmap0s6/ports/1/hw_counters";

    put(sys, "infiniband/rdmap0s6/ports/1",
        "state=4: ACTIVE;link_layer=Unknown;rate=100 Gb/sec (4X EDR)");
    put(sys, counters,
        "rdma_read_wrs=0;tx_bytes=1;rx_bytes=1;tx_pkts=1;rx_pkts=1;rx_drops=1;retrans_pkts=1");
    begin(sys);
    put(sys, counters,
        "tx_bytes=4294967295;rx_bytes=3;tx_pkts=4;rx_pkts=5;rx_drops=6;retrans_pkts=7");
    assert_string_equal(end(sys, TRAFFIC ", " MISHAPS),
                        "rdmap0s6:1|EFA|12500000000|4294967294|2|3|4|NULL|5|6|NULL|NULL");
}

static void slingshot_has_timestamps_and_56_bits_and_includes_its_interface(void **state)
{
    const struct scratch *sys = *state;
    const char *telemetry = "cxi/cxi0/device/telemetry";

    put(sys, "cxi/cxi0/device/properties", "link=1;speed=200000");
    put(sys, "cxi/cxi1/device/properties", "link=0;speed=0");
    put(sys, telemetry,
        "hni_sts_tx_ok_octets=72057594037927900@1700000000.5;hni_sts_rx_ok_octets=0@1.0;"
        "hni_pkts_sent_by_tc_0=0@1.0;hni_pkts_sent_by_tc_7=0@1.0;hni_pkts_recv_by_tc_1=0@1.0;"
        "hni_pcs_uncorrected_cw=0@1.0;pct_spt_timeouts=0@1.0;hni_tx_paused_0=0@1.0");
    put_interface(sys, "net/hsn0", "device/telemetry/hni_sts_tx_ok_octets=0@1.0");
    begin(sys);
    put(sys, telemetry,
        "hni_sts_tx_ok_octets=64@1700000009.5;hni_sts_rx_ok_octets=50@2.0;"
        "hni_pkts_sent_by_tc_0=2@2.0;hni_pkts_sent_by_tc_7=1@2.0;hni_pkts_recv_by_tc_1=4@2.0;"
        "hni_pcs_uncorrected_cw=5@2.0;pct_spt_timeouts=6@2.0;hni_tx_paused_0=7@2.0");
    send_through(sys, "net/hsn0");
    assert_string_equal(end(sys, TRAFFIC ", " MISHAPS),
                        "cxi0|Slingshot|25000000000|100|50|3|4|5|NULL|6|NULL|7");
}

static void roce_is_counted_once_whatever_files_its_driver_has(void **state)
{
    static const char *const broadcom = "infiniband/bnxt_re0/ports/1",
                             *const intel = "infiniband/irdma0/ports/1",
                             *const soft = "infiniband/rxe0/ports/1";
    const struct scratch *sys = *state;

    put(sys, IB, "state=4: ACTIVE;link_layer=Ethernet;counters/port_xmit_data=0");
    put(sys, broadcom, "state=4: ACTIVE;counters/port_xmit_data=0;hw_counters/tx_bytes=0");
    put(sys, intel, "state=4: ACTIVE;hw_counters/ip4OutOctets=0;hw_counters/ip6OutOctets=0");
    put(sys, soft, "state=4: ACTIVE;hw_counters/sent_pkts=0;hw_counters/completer_retry_err=0");
    put_interface(sys, "net/eth2", "device/infiniband/mlx5_0/node_type=1;statistics/rx_errors=0");
    begin(sys);
    put(sys, IB, "counters/port_xmit_data=1000000");
    put(sys, broadcom, "counters/port_xmit_data=25;hw_counters/tx_bytes=100");
    put(sys, intel, "hw_counters/ip4OutOctets=30;hw_counters/ip6OutOctets=3");
    put(sys, soft, "hw_counters/sent_pkts=9;hw_counters/completer_retry_err=2");
    put(sys, "net/eth2", "statistics/rx_errors=40");
    assert_string_equal(end(sys, "device, type, sent_bytes, sent_packets, retries, trouble"),
                        "bnxt_re0:1|RoCE|100|NULL|NULL|NULL;eth2|Ethernet|0|0|NULL|errors;"
                        "irdma0:1|RoCE|33|NULL|NULL|NULL;mlx5_0:1|RoCE|4000000|NULL|NULL|NULL;"
                        "rxe0:1|RoCE|NULL|9|2|NULL");
}

static void only_adapters_count_and_not_what_is_stacked_on_them(void **state)
{
    static const char *const interfaces[][2] = {
        { "net/eth0", "device/vendor=0x8086;master/bonding/mode=802.3ad 4" },
        { "net/eth1", "device/vendor=0x8086;master/bonding/mode=802.3ad 4;speed=-1" },
        { "net/bond0", "lower_eth0/type=1;lower_eth1/type=1" },
        { "net/bond0.7", "lower_bond0/type=1" },
        { "net/veth1a2b", "speed=10000" },
        { "net/lo", "type=772" },
        { "net/unplugged", "device/vendor=0x8086;carrier=0" },
        { "net/hyperv", "device/class_id=0;speed=4294967295" },
        { "net/hyperv_vf", "device/vendor=0x15b3;master/device/class_id=0" },
    };
    const struct scratch *sys = *state;

    for (size_t i = 0; i < LENGTH(interfaces); i++)
        put_interface(sys, interfaces[i][0], interfaces[i][1]);
    put_interface(sys, "net/idle", "device/vendor=0x8086");
    put(sys, "net", "bonding_masters=bond0");
    begin(sys);
    for (size_t i = 0; i < LENGTH(interfaces); i++)
        send_through(sys, interfaces[i][0]);
    assert_string_equal(end(sys, "device, rate, sent_bytes"),
                        "eth0|3125000000|1500;eth1|NULL|1500;hyperv|NULL|1500");
}

static void an_adapters_errors_are_counted_once(void **state)
{
    const struct scratch *sys = *state;

    put_interface(sys, "net/eth0",
                  "device/vendor=0x8086;statistics/rx_errors=1;statistics/tx_errors=1;"
                  "statistics/rx_crc_errors=1;statistics/rx_dropped=0;"
                  "statistics/rx_missed_errors=0;carrier_down_count=1");
    begin(sys);
    send_through(sys, "net/eth0");
    put(sys, "net/eth0",
        "statistics/rx_errors=4;statistics/tx_errors=2;statistics/rx_crc_errors=4;"
        "statistics/rx_dropped=5;statistics/rx_missed_errors=6;carrier_down_count=3");
    assert_string_equal(end(sys, "device, " MISHAPS), "eth0|4|11|NULL|2|NULL");
}

static void without_an_adapter_the_lowest_virtual_interfaces_count(void **state)
{
    const struct scratch *sys = *state;

    put(sys, "net/eth1", "type=1;carrier=1;speed=10000;carrier_down_count=1");
    put(sys, "net/eth10", "type=1;carrier=1");
    put(sys, "net/br0", "type=1;carrier=1;lower_eth1/type=1");
    put(sys, "net/lo", "type=772;carrier=1");
    put(sys, ".",
        "dev=Inter-|   Receive\n face |bytes    packets\n"
        "    lo:    0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n   br0: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n"
        " eth10: 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7\n  eth1:1000000000 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0");
    begin(sys);
    put(sys, "net/eth1", "carrier_down_count=2");
    put(sys, ".",
        "dev=Inter-|   Receive\n face |bytes    packets\n"
        "    lo: 9 9 0 0 0 0 0 0 9 9 0 0 0 0 0 0\n   br0: 9 9 0 0 0 0 0 0 9 9 0 0 0 0 0 0\n"
        " eth10: 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7\n"
        "  eth1:1000000100   2 3 4 5 6 7 8   900 10 1100 1200 13 14 15 16");
    assert_string_equal(end(sys, TRAFFIC ", " MISHAPS),
                        "eth1|Ethernet|1250000000|900|100|10|2|1103|1204|NULL|1|NULL");
}

static void counters_that_stick_wrap_or_are_reset_give_no_wrong_number(void **state)
{
    static const char *const cases[][3] = {
        { "counters/port_xmit_data=9", "counters/port_xmit_data=4294967295",
          "NULL|0|0|0|port_xmit_data is stuck at its limit" },
        { "counters/port_xmit_data=4294967294", "counters/port_xmit_data=4294967296",
          "8|0|0|0|NULL" },
        { "counters/port_xmit_data=4000000000", "counters/port_xmit_data=8;counters/symbol_error=2",
          "NULL|NULL|NULL|0|the counters were reset" },
        { "counters/port_xmit_data=N/A (no PMA)", "counters/port_xmit_data=8", "NULL|0|0|0|NULL" },
        { "counters/port_xmit_data=8", "counters/port_xmit_data=N/A (no PMA)",
          "NULL|0|0|0|port_xmit_data could not be read" },
        { "counters/port_xmit_data=0", "counters/port_xmit_data=4611686018427387904",
          "NULL|0|0|0|NULL" },
        { "counters/symbol_error=65000", "counters/symbol_error=65535",
          "0|535|0|1|symbol_error is stuck at its limit" },
        { "counters/symbol_error=65535", "counters/port_rcv_errors=0",
          "0|NULL|0|0|symbol_error is stuck at its limit" },
        { "counters/symbol_error=60000", "counters/symbol_error=1;counters/port_rcv_errors=3",
          "0|3|0|1|symbol_error was reset" },
        { "hw_counters/packet_seq_err=4294967290", "hw_counters/packet_seq_err=4",
          "0|0|10|0|NULL" },
        { "hw_counters/packet_seq_err=900", "hw_counters/packet_seq_err=4",
          "0|0|NULL|0|packet_seq_err was reset" },
    };
    const struct scratch *sys = *state;

    for (size_t i = 0; i < LENGTH(cases); i++) {
        put(sys, IB,
            "state=4: ACTIVE;counters/port_xmit_data=0;counters/symbol_error=0;"
            "counters/port_rcv_errors=0;hw_counters/packet_seq_err=0");
        put(sys, IB, cases[i][0]);
        begin(sys);
        put(sys, IB, cases[i][1]);
        assert_string_equal(end(sys, "sent_bytes, errors, retries, at_least, gaps"), cases[i][2]);
    }
}

static void a_wrapping_counter_gives_what_was_added_wherever_it_began(void **state)
{
    const struct scratch *sys = *state;
    uint64_t seed = 16;
    char text[64];

    put(sys, IB, "state=4: ACTIVE");
    for (int turn = 0; turn < 12; turn++) {
        const uint32_t first = (uint32_t)random_next(&seed);
        const uint32_t added = (uint32_t)random_below(&seed, INT32_MAX);
        snprintf(text, sizeof text, "hw_counters/packet_seq_err=%" PRIu32, first);
        put(sys, IB, text);
        begin(sys);
        snprintf(text, sizeof text, "hw_counters/packet_seq_err=%" PRIu32, first + added);
        put(sys, IB, text);
        assert_int_equal(strtoull(end(sys, "retries"), NULL, 10), added);
    }
}

static void a_device_that_was_made_anew_has_no_figures(void **state)
{
    const struct scratch *sys = *state;

    put_interface(sys, "net/eth0", "device/vendor=0x8086");
    begin(sys);
    assert_int_equal(renameat(sys->fd, "net", sys->fd, "old"), 0);
    assert_string_equal(end(sys, "sent_bytes, gaps"),
                        "NULL|the device was removed during the step");
    put_interface(sys, "net/eth0", "statistics/tx_bytes=99;statistics/tx_packets=1");
    assert_string_equal(end(sys, "sent_bytes, gaps"),
                        "NULL|the device was removed during the step");
}

static void a_damaged_start_is_ignored(void **state)
{
    const struct scratch *sys = *state;

    put(sys, IB, "state=4: ACTIVE");
    begin(sys);
    assert_string_equal(end(sys, "device"), "mlx5_0:1");
    assert_string_equal(
        end_with(sys, (struct bytes){ &start, start_file().size - 1 }, ALONE, "device"), "");
    start.items->layout = PORT_LAYOUTS;
    assert_string_equal(end(sys, "device"), "");
    begin(sys);
    strcpy(start.items->path, "net/../" IB);
    assert_string_equal(end(sys, "device"), "");
    begin(sys);
    start.version++;
    assert_string_equal(end(sys, "device"), "");
}

static void a_node_is_shared_if_another_job_or_step_was_there(void **state)
{
    const struct scratch *run = *state;

    put(run, "7.n1", "0-100/ports=;0-100.note=;4294967291-50.note=;roster=");
    put(run, ".", "6.n1.99.ended/roster=;backoff=");
    assert_int_equal(futimens(run->fd, (struct timespec[]){ { 1, 0 }, { 1, 0 } }), 0);
    const int step = openat(run->fd, "7.n1/0-100", O_RDONLY | O_DIRECTORY);
    const uint64_t at_start = solitude_of(step);
    assert_int_not_equal(at_start, NOT_ALONE);

    put(run, "7.n1", "1-200.note=");
    assert_int_equal(solitude_of(step), NOT_ALONE);
    assert_int_equal(unlinkat(run->fd, "7.n1/1-200.note", 0), 0);
    assert_int_equal(solitude_of(step), at_start);

    put(run, "8.n1", "roster=");
    assert_int_equal(solitude_of(step), NOT_ALONE);
    assert_int_equal(remove_tree(run->fd, "8.n1"), 0);
    assert_int_not_equal(solitude_of(step), at_start);
    close(step);

    put(run, IB, "state=4: ACTIVE");
    begin(run);
    assert_string_equal(end_with(run, start_file(), ALONE, "shared"), "0");
    assert_string_equal(end_with(run, start_file(), ALONE + 1, "shared"), "1");
    start.solitude = NOT_ALONE;
    assert_string_equal(end_with(run, start_file(), NOT_ALONE, "shared"), "1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(infiniband_counts_words_and_includes_its_ip_interface),
        scratch_test(omni_path_counts_flits),
        scratch_test(efa_counts_bytes_and_has_no_errors_to_tell),
        scratch_test(slingshot_has_timestamps_and_56_bits_and_includes_its_interface),
        scratch_test(roce_is_counted_once_whatever_files_its_driver_has),
        scratch_test(only_adapters_count_and_not_what_is_stacked_on_them),
        scratch_test(an_adapters_errors_are_counted_once),
        scratch_test(without_an_adapter_the_lowest_virtual_interfaces_count),
        scratch_test(counters_that_stick_wrap_or_are_reset_give_no_wrong_number),
        scratch_test(a_wrapping_counter_gives_what_was_added_wherever_it_began),
        scratch_test(a_device_that_was_made_anew_has_no_figures),
        scratch_test(a_damaged_start_is_ignored),
        scratch_test(a_node_is_shared_if_another_job_or_step_was_there),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
