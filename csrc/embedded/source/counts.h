// Counts over a set of rows, each in one pass: hierarchy nodes and histograms. See Source.
#pragma once

#include "embedded/read/reader.h"
#include "embedded/read/row_set.h"
#include "facets/histogram.h"
#include "hierarchy/statistics.h"

void count_nodes(Reader *reader, const RowSet *rows, const Field *reference, NodeTally *tally);
Histogram count_buckets(Reader *reader, const RowSet *rows, HistogramRequest request);
