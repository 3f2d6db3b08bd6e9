-- Sets of variants, and the table that says which have each value (csrc/cluster/document/variant_table.h).
-- A document without variants has no table, and counts as one variant.
return [[
long number(byte[] b, int at) {
  return (b[at] & 255L) << 56 | (b[at + 1] & 255L) << 48 | (b[at + 2] & 255L) << 40 | (b[at + 3] & 255L) << 32
    | (b[at + 4] & 255L) << 24 | (b[at + 5] & 255L) << 16 | (b[at + 6] & 255L) << 8 | (b[at + 7] & 255L);
}

int shortNumber(byte[] b, int at) {
  return (b[at] & 255) << 24 | (b[at + 1] & 255) << 16 | (b[at + 2] & 255) << 8 | (b[at + 3] & 255);
}

// Each call decodes the field anew.
BytesRef bytesOf(Map doc, def field) {
  List stored = doc[field];
  return stored.isEmpty() ? null : stored.get(0);
}

BytesRef tableOf(Map doc, Map needs) {
  return needs.containsKey('varied') ? bytesOf(doc, 'variants') : null;
}

int variantCount(BytesRef table) {
  return table == null ? 1 : (table.bytes[table.offset] & 255) << 8 | table.bytes[table.offset + 1] & 255;
}

long[] noVariants(BytesRef table) {
  return new long[(variantCount(table) + 63) >> 6];
}

long[] invert(BytesRef table, long[] set) {
  for (int word = 0; word < set.length; word++) set[word] = ~set[word];
  set[set.length - 1] &= -1L >>> (-variantCount(table) & 63);
  return set;
}

long[] allOrNone(BytesRef table, boolean all) {
  return all ? invert(table, noVariants(table)) : noVariants(table);
}

boolean hasAny(long[] set) {
  for (int word = 0; word < set.length; word++) {
    if (set[word] != 0) return true;
  }
  return false;
}

long[] join(long[] set, long[] other, boolean both) {
  for (int word = 0; word < set.length; word++) set[word] = both ? set[word] & other[word] : set[word] | other[word];
  return set;
}

// Where the entries of a section begin, or 0 if there is none.
int sectionOf(BytesRef table, def key) {
  if (table == null || key == null) return 0;
  int wanted = key;
  for (int at = table.offset + 3; at < table.offset + table.length; at += 8 + shortNumber(table.bytes, at + 4)) {
    if (shortNumber(table.bytes, at) == wanted) return at + 8;
  }
  return 0;
}

int sectionEnd(BytesRef table, int first) {
  return first + shortNumber(table.bytes, first - 4);
}

int entrySize(BytesRef table) {
  int count = variantCount(table);
  return count > 56 ? 17 : 9 + ((count + 7) >> 3);
}

boolean isOfAll(byte[] b, int at) {
  return b[at + 8] == -1;
}

long bitsOf(byte[] b, int at, int size) {
  long bits = 0;
  for (int i = at + 9; i < at + size; i++) bits = bits << 8 | b[i] & 255L;
  return bits;
}

// Those of an entry's variants that are in the set. Not for one that all have.
long bitsAmong(byte[] b, int at, int size, long[] set) {
  return bitsOf(b, at, size) & set[b[at + 8] & 255];
}

// The terms of an attribute that a variant in the set has. A null set stands for all.
List valuesAmong(Map doc, BytesRef table, long[] set, Map attribute) {
  List terms = values(doc, attribute['field'], attribute['tag']);
  int first = set == null ? 0 : sectionOf(table, attribute['section']);
  if (first == 0) return terms;
  List found = new ArrayList();
  byte[] b = table.bytes;
  int size = entrySize(table), end = sectionEnd(table, first), position = 0, taken = -1;
  for (int at = first; at < end; at += size) {
    if (at > first && number(b, at) != number(b, at - size)) position++;
    if (position == taken || !isOfAll(b, at) && bitsAmong(b, at, size, set) == 0) continue;
    found.add(terms.get(position));
    taken = position;
  }
  return found;
}
]]
