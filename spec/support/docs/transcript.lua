-- Reads the commands of a `console` fence, and compares what a page shows with what was printed.
local transcript = {}

--- Each command as `{ text, shown }`, where `shown` is the output that the page gives for it.
function transcript.commands(text)
  local commands = {}
  for line in text:gmatch("(.-)\n") do
    local last = commands[#commands]
    if line:find("^%$ ") then
      commands[#commands + 1] = { text = line:sub(3), shown = "" }
    elseif not last then
      error("a console fence must begin with '$ '")
    elseif line:find("^> ") and last.shown == "" then
      last.text = last.text .. "\n" .. line:sub(3)
    else
      last.shown = last.shown .. line .. "\n"
    end
  end
  return commands
end

local function lines_of(text)
  local lines = {}
  for line in (text:gsub("\n*$", "\n", 1)):gmatch("(.-)\n") do
    lines[#lines + 1] = line
  end
  return text:find("[^\n]") and lines or {}
end

--- Whether `printed` is the line `shown`, in which "..." stands for any text.
function transcript.line_matches(shown, printed)
  return printed:find("^" .. shown:gsub("%p", "%%%0"):gsub("%%%.%%%.%%%.", ".-") .. "$") ~= nil
end

--- Whether `printed` is the text `shown`, in which a line of "..." stands for any number of lines.
function transcript.matches(shown, printed)
  local expected, actual = lines_of(shown), lines_of(printed)
  local function from(e, a)
    if not expected[e] then
      return not actual[a]
    elseif expected[e] == "..." then
      return from(e + 1, a) or (actual[a] ~= nil and from(e, a + 1))
    end
    return actual[a] ~= nil and transcript.line_matches(expected[e], actual[a]) and from(e + 1, a + 1)
  end
  return from(1, 1)
end

--- The first of the lines `shown` that `printed` does not have in that order, or nil. It may have others between them.
function transcript.first_missing(shown, printed)
  local wanted = 1
  for _, line in ipairs(lines_of(printed)) do
    if shown[wanted] and transcript.line_matches(shown[wanted], line) then
      wanted = wanted + 1
    end
  end
  return shown[wanted]
end

return transcript
