-- Finds the fenced blocks, the headings and the links of a Markdown page.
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

local function prose_of(page)
  return (("\n" .. page):gsub("\n *```.-\n *```", ""))
end

--- The set of names by which a link can reach a heading, as GitHub makes them.
function markdown.anchors(page)
  local anchors, uses = {}, {}
  for heading in prose_of(page):gmatch("\n#+ ([^\n]*)") do
    local name = heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-")
    anchors[uses[name] and name .. "-" .. uses[name] or name] = true
    uses[name] = (uses[name] or 0) + 1
  end
  return anchors
end

--- The targets of its links and pictures, but for those on the web.
function markdown.local_links(page)
  local links = {}
  for target in prose_of(page):gsub("`[^`\n]*`", ""):gmatch("%]%(([^)%s]+)%)") do
    links[#links + 1] = not target:find("^%a+:") and target or nil
  end
  return links
end

return markdown
