// Says in words how a plan is understood, and how many entities pass each stage of it.
#pragma once

#include "query/source.h"

Text explain_plan(Source *source);
