// Stands in for the columns that a file of format 1 lacks, until a write upgrades it.
#pragma once

#include "embedded/read/reader.h"

// Reads all the records of the type. The column lasts as a stored one does.
const Column *column_from_records(Reader *reader, ColumnId id);
