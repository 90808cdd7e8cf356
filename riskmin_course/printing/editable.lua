-- Lay out the classes of a paper (see paper.py) in LaTeX and in Word.

local latex = FORMAT == "latex"

local function raw(tex, xml)
  return latex and pandoc.RawInline("latex", tex) or pandoc.RawInline("openxml", xml)
end

function Span(span)
  if span.classes:includes("points") then
    if latex then
      return pandoc.RawInline("latex", "\\points{" .. pandoc.utils.stringify(span) .. "}")
    end
    return pandoc.Str("(" .. pandoc.utils.stringify(span):gsub(" ", "\u{A0}") .. ")")
  elseif span.classes:includes("blank") then
    return raw("\\blank{}", "<w:r><w:t>" .. string.rep("_", 24) .. "</w:t></w:r>")
  elseif span.classes:includes("box") then
    return raw("\\tickbox{}", "<w:r><w:t>☐</w:t></w:r>")
  end
  return span.content
end

function Div(div)
  if div.classes:includes("room") then
    local lines = div.attributes["lines"]
    if latex then
      return pandoc.RawBlock("latex", "\\room{" .. lines .. "}")
    end
    local line = '<w:p><w:pPr><w:pStyle w:val="Room"/></w:pPr></w:p>'
    return pandoc.RawBlock("openxml", string.rep(line, tonumber(lines)))
  elseif div.classes:includes("together") then
    if latex then
      div.content:insert(1, pandoc.RawBlock("latex", "\\filbreak"))
    else
      div.attributes["custom-style"] = "Together"
      div.content:insert(pandoc.RawBlock("openxml", '<w:p><w:pPr><w:pStyle w:val="Gap"/></w:pPr></w:p>'))
      return div
    end
  end
  return div.content
end

function Header(header)
  header.identifier = ""
  return header
end

-- Pandoc's own tables have their head out of line until LaTeX has run twice.
function Table(source)
  if not latex then
    return nil
  end
  local simple = pandoc.utils.to_simple_table(source)
  local rows = pandoc.List({simple.headers}) .. simple.rows
  local cells, columns = pandoc.List(), {}
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do
      if #pandoc.utils.stringify(cell) > 120 / #row then
        columns[i] = string.format("p{%.2f\\linewidth}", 0.85 / #row)
      end
      columns[i] = columns[i] or "c"
      cells:extend(pandoc.utils.blocks_to_inlines(cell))
      cells:insert(raw(i < #row and " & " or " \\\\ \\hline\n"))
    end
  end
  cells:insert(1, raw("\\begin{grid}{|" .. table.concat(columns, "|") .. "|}\n"))
  cells:insert(raw("\\end{grid}"))
  return pandoc.Plain(cells)
end

-- MathJax accepts these environments inside a display, and LaTeX does not.
local INNER = {align = "aligned", gather = "gathered", split = "aligned"}

function Math(formula)
  formula.text = formula.text:gsub("\\(%a+){(%a+)%*?}", function(command, name)
    if (command == "begin" or command == "end") and INNER[name] then
      return "\\" .. command .. "{" .. INNER[name] .. "}"
    end
  end)
  if not latex then  -- Word would drop the equation's number.
    formula.text = formula.text:gsub("\\tag{(%w+)}", "\\qquad (%1)")
  end
  return formula
end
