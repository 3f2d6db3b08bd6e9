// Names the write that broke a rule between entities.
#pragma once

#include "change/changes.h"

// Which of these keys, which it sorts, was written last; the lowest if none was.
int32_t blame_latest(const TypeChanges *type, Numbers keys);

// Fails with "shop.jsonl:7: product 3: cause". If the entity was not written, its new schema is at fault.
noreturn void blame(const ChangeSet *set, const TypeChanges *type, int32_t pk, const char *format, ...)
    PRINTF_LIKE(4, 5);
