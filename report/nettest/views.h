/* The tables of "mpiacct nettest". Their queries keep to one run if the parameter "run" is set. */
#pragma once

#include "report/table/table.h"

extern const struct view nettest_by_test, nettest_by_run, nettest_by_node, nettest_by_node_test,
    nettest_by_pair, nettest_by_congestor, nettest_by_job, nettest_by_switch;
