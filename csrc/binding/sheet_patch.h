// Reads the patch that a sheet has made of a product's rows. lua/vitrine/import/patch.lua has its fields.
#pragma once

#include "binding/call.h"
#include "change/patch.h"

// A blank cell is an empty string there. Here it is a null if the scope clears, and otherwise left out.
Patch sheet_patch_from_lua(Call *call, int index, const MergeScope *scope);
