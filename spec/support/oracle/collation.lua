-- Unicode collation for a small alphabet, which is all that generated localized or natural text uses.
local collation = {}

--- Each locale's letters in order. A row is one letter: its plain form, then with an accent; lower case, then upper.
local ALPHABETS = {
  de = { { "aA", "äÄ" }, { "bB" }, { "oO", "öÖ" }, { "zZ" } },
  neutral = { { "aA", "äÄ" }, { "bB" }, { "oO", "öÖ" }, { "zZ" } },
  ["en-US"] = { { "aA", "äÄ" }, { "bB" }, { "oO", "öÖ" }, { "zZ" } },
  ["sv-SE"] = { { "aA" }, { "bB" }, { "oO" }, { "zZ" }, { "äÄ" }, { "öÖ" } },
}

local CHARACTER = "[^\128-\191][\128-\191]*"

local function weights(character, locale)
  for letter, forms in ipairs(ALPHABETS[locale]) do
    for accent, cases in ipairs(forms) do
      local case = cases:find(character, 1, true)
      if case then return string.char(64 + letter), accent, case end
    end
  end
  error(("%q is not in the alphabet of %s"):format(character, locale))
end

--- A string that sorts as `text` does in `locale`: letters decide first, then accents, then case. A space comes before
--- the digits, and they before the letters. With `natural`, a run of digits counts as one number.
function collation.key(text, locale, natural)
  local letters, accents, cases = "", "", ""
  while text ~= "" do
    local piece = natural and text:match("^%d+") or text:match("^" .. CHARACTER)
    local primary, accent, case = "!", 1, 1
    if piece:find("%d") then
      primary = "#" .. ("0"):rep(40 - #piece) .. piece
    elseif piece ~= " " then
      primary, accent, case = weights(piece, locale)
    end
    letters, accents, cases, text = letters .. primary, accents .. accent, cases .. case, text:sub(#piece + 1)
  end
  return letters .. " " .. accents .. " " .. cases
end

return collation
