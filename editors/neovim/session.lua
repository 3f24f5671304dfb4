-- What a user does in Neovim, in the project that internal/app/lsp's test has made.
-- It fails at the first step that does not come out as it should.

---@param what string
---@param done fun(): boolean
local function await(what, done)
  if not vim.wait(120000, done, 20) then
    error(what .. " did not come. The diagnostics are " .. vim.inspect(vim.diagnostic.get()))
  end
end

---@param part string
---@return vim.Diagnostic
local function diagnostic(part)
  ---@type vim.Diagnostic?
  local found
  await(part, function()
    found = vim.iter(vim.diagnostic.get(0)):find(function(d)
      return d.message:find(part, 1, true) ~= nil
    end)
    return found ~= nil
  end)
  return assert(found)
end

---@param buffer string
---@param part string
---@return boolean
local function has(buffer, part)
  return table.concat(vim.api.nvim_buf_get_lines(vim.fn.bufnr(buffer), 0, -1, true), "\n"):find(part, 1, true) ~= nil
end

---@param pattern string
local function go_to(pattern)
  assert(vim.fn.search(pattern, "cw") > 0, pattern)
end

-- An error is marked where it is, after characters of every width, with CRLF line ends.
vim.cmd.edit("fee.oath")
assert(vim.bo.fileformat == "dos")
local unknown = diagnostic("unknown name bse")
assert(vim.api.nvim_buf_get_text(0, unknown.lnum, unknown.col, unknown.end_lnum, unknown.end_col, {})[1] == "bse")
vim.cmd("%s/bse/base/")

-- A code action adds the missing arm.
local missing = diagnostic("no arm for Paid")
vim.api.nvim_win_set_cursor(0, { missing.lnum + 1, missing.col })
vim.lsp.buf.code_action({ apply = true })
await("the arm", function()
  return has("%", "((Paid _) ...)")
end)

-- Verdicts follow the unsaved text.
vim.cmd([[%s/((Paid _) \.\.\.)/((Paid n) n)/]])
diagnostic("plan = (Paid -1)")
vim.cmd("%s/((Paid n) n)/((Paid n) (abs n))/")
diagnostic("proven")

-- A renaming reaches a file that is not open.
go_to("base")
vim.lsp.buf.rename("base-fee")
await("the renaming", function()
  return has("%", "base-fee") and has("plan.oath", "(defn base-fee")
end)

vim.lsp.buf.format({ timeout_ms = 120000 })
assert(has("%", "\n    ((Paid n) (abs n)))\n") and not has("%", "\r"))

-- A definition in the standard library opens.
go_to("abs")
vim.lsp.buf.definition()
await("the standard library", function()
  return vim.fn.expand("%:t") == "std.oath" and vim.startswith(vim.api.nvim_get_current_line(), "(defn abs ")
end)

print("the session went as it should")
