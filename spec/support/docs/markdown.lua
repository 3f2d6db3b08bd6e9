-- Finds the fenced blocks of a Markdown page.
local markdown = {}

--- Each fence as `{ language, line, text, next }`: `line` is that of its opening, and `next` is the fence that follows
--- with nothing but blank lines between.
function markdown.fences(page)
  local fences, number = {}, 0
  local open, indent, just_closed
  for line in page:gmatch("(.-)\n") do
    number = number + 1
    local margin, language = line:match("^( *)```(%S*)")
    if open and language == "" then
      just_closed, open = open, nil
    elseif open then
      open.text = open.text .. line:sub(#indent + 1) .. "\n"
    elseif language then
      open, indent = { language = language, line = number, text = "" }, margin
      fences[#fences + 1] = open
      if just_closed then
        just_closed.next = open
      end
    elseif line:find("%S") then
      just_closed = nil
    end
  end
  assert(not open, "a fence is never closed")
  return fences
end

return markdown
