-- Unicode collation for a small alphabet, which is all that generated localized text uses.
local collation = {}

--- Each locale's letters in order. A row is one letter: its plain form, then with an accent; lower case, then upper.
local ALPHABETS = {
  de = { { "aA", "äÄ" }, { "bB" }, { "oO", "öÖ" }, { "zZ" } },
  ["en-US"] = { { "aA", "äÄ" }, { "bB" }, { "oO", "öÖ" }, { "zZ" } },
  ["sv-SE"] = { { "aA" }, { "bB" }, { "oO" }, { "zZ" }, { "äÄ" }, { "öÖ" } },
}

local CHARACTER = "[^\128-\191][\128-\191]*"

local function weights(character, locale)
  for letter, forms in ipairs(ALPHABETS[locale]) do
    for accent, cases in ipairs(forms) do
      local case = cases:find(character, 1, true)
      if case then return letter, accent, case end
    end
  end
  error(("%q is not in the alphabet of %s"):format(character, locale))
end

--- A string that sorts as `text` does in `locale`: letters decide first, then accents, then case.
function collation.key(text, locale)
  local letters, accents, cases = "", "", ""
  for character in text:gmatch(CHARACTER) do
    local letter, accent, case = weights(character, locale)
    letters, accents, cases = letters .. string.char(64 + letter), accents .. accent, cases .. case
  end
  return letters .. " " .. accents .. " " .. cases
end

return collation
