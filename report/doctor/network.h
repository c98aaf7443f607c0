#pragma once

#include "report/doctor/doctor.h"

/* Asks mpiacctd what the site's last network test found on this node. */
void check_network(struct doctor *doctor);
