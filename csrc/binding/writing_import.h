// The methods of a transaction through which an import goes, one source after the other.
#pragma once

#include "binding/call.h"

// (place), which a line's number is to follow in messages.
int writing_begin_source(Call *call);

// (block) and (record) give how many entities the source has had.
int writing_import_text(Call *call);
int writing_import_record(Call *call);

// (entity, line) gives the key. It may be one that the source has had before.
int writing_import_entity(Call *call);

// (block) imports nothing, but gives the records that are whole, each as {line, record}. An empty block ends the text.
int writing_split_text(Call *call);

// Gives how many entities and schemas the source has had.
int writing_end_source(Call *call);

// Gives, by type, the keys that were `added`, `changed` and left `unchanged` since it was last called.
int writing_take_outcomes(Call *call);
