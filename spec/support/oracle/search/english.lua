-- The words that ../../random/searches.lua uses: English whose only ending is the plural's s, without accents.
local english = { SMALL = {} }

for word in ("a an and at by for from in of on or the to with"):gmatch "%S+" do english.SMALL[word] = true end

local PREPOSITIONS = { ["for"] = true, with = true, ["in"] = true }

function english.stem(word)
  return #word > 3 and (word:gsub("s$", "")) or word
end

function english.words_in(text)
  local words = {}
  for word in (text or ""):gsub("<.->", " "):lower():gmatch "%S+" do words[#words + 1] = word end
  return words
end

function english.begins(text, start)
  return text:sub(1, #start) == start
end

--- The position of the word that says what the thing is.
function english.head(words)
  local head
  for i, word in ipairs(words) do
    if head and PREPOSITIONS[word] then break end
    if word:find "%a" and not english.SMALL[word] then head = i end
  end
  return head
end

function english.allowed_slips(word)
  return word:find "%d" and -1 or #word >= 7 and 2 or #word >= 4 and 1 or -1
end

function english.slips(a, b)
  local cost = {}
  for i = 0, #a do
    cost[i] = { [0] = i }
    for j = 1, #b do
      cost[i][j] = i == 0 and j or math.min(cost[i - 1][j] + 1, cost[i][j - 1] + 1,
        cost[i - 1][j - 1] + (a:byte(i) == b:byte(j) and 0 or 1))
      if i > 1 and j > 1 and a:sub(i - 1, i) == b:sub(j - 1, j):reverse() then
        cost[i][j] = math.min(cost[i][j], cost[i - 2][j - 2] + 1)
      end
    end
  end
  return cost[#a][#b]
end

return english
