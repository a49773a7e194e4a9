-- The queue of one build. Redis runs this script for each request, one request at a time.
-- shared_queue.hpp describes the requests, and layout.hpp the units and lanes.
--
-- BUILD is a hash of JSON records named KIND:ID, of each unit's report, and of numbered batches of
-- digests of the data that tests have read. READY holds the first unit of each lane and the units
-- that were given back, longest first. FAILED maps each unit whose report is a failure to the job
-- that wrote it. READ is the set of untracked files that tests have read, and VERSIONS the list of
-- what jobs have said of them.

local BUILD, READY, FAILED, READ, VERSIONS = unpack(KEYS)
local FORMAT = 3
local EXPIRY_SECONDS = 24 * 60 * 60
local SWEEP_MILLISECONDS = 250
local CANDIDATES = 16

local request = cjson.decode(ARGV[1])
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

-- Records are read once, and those that were edited are written when the request ends.
local records, edited = {}, {}

local function read(kind, id)
  local field = kind .. ':' .. id
  if records[field] == nil then
    local text = redis.call('HGET', BUILD, field)
    records[field] = text and cjson.decode(text)
  end
  return records[field] or nil
end

local function write(kind, id, record)
  local field = kind .. ':' .. id
  records[field], edited[field] = record, true
  return record
end

local function edit(kind, id)
  return write(kind, id, read(kind, id) or {})
end

local function count(kind, id)
  local record = read(kind, id)
  return record and record.count or 0
end

local function add(kind, id, change)
  edit(kind, id).count = count(kind, id) + change
end

local build = read('build', '')

local function enqueue(id)
  local unit = read('unit', id)
  redis.call('ZADD', READY, -(unit.time + read('lane', unit.lane).setup_time), id)
end

local function reopen(id)
  edit('unit', id).is_open = true
  build.open = build.open + 1
  enqueue(id)
end

local function create(layout)
  redis.call('DEL', unpack(KEYS))
  redis.call('HSET', BUILD, 'ids', ARGV[2])
  build = write('build', '', {
    format = FORMAT, token = request.job, fingerprint = request.fingerprint, joins = 0,
    open = #layout.units, has_setups = #layout.setup_times > 0, next_sweep = 0, is_halted = false})
  write('live', '', {})
  for number, time in ipairs(layout.setup_times) do write('setup', number - 1, {time = time}) end
  for number, lane in ipairs(layout.lanes) do write('lane', number - 1, lane) end
  for position = #layout.units, 1, -1 do
    local id, time, lane, size = unpack(layout.units[position])
    local next_in_lane = read('lane', lane).head
    write('unit', id, {
      time = time, lane = lane, size = size, next = next_in_lane, losses = 0, is_open = true})
    edit('lane', lane).head = id
  end
  for _, lane in ipairs(layout.lanes) do enqueue(lane.head) end
end

local function may_take(job, id)
  local unit = read('unit', id)
  local lane = read('lane', unit.lane)
  -- Two suspects on one job could not be told apart if it died.
  if unit.losses == 1 and job.suspect then return false end
  if lane.is_serial and count('machine', job.machine) > 0 then return false end
  if lane.group and not job.groups[lane.group] and count('group', lane.group) >= lane.cap then
    return false
  end
  for _, lock in ipairs(lane.locks) do
    if count('lock', lock) > 0 then return false end
  end
  return true
end

local function candidates(job)
  local found, enough = {}, build.has_setups and CANDIDATES or 1
  local start, page = 0, enough
  repeat
    local ids = redis.call('ZRANGE', READY, start, start + page - 1)
    for _, id in ipairs(ids) do
      if #found < enough and may_take(job, id) then found[#found + 1] = id end
    end
    local is_last = #ids < page
    start, page = start + page, page * 2
  until is_last or #found == enough
  local warm_head = job.lane and read('lane', job.lane).head
  if warm_head and may_take(job, warm_head) then found[#found + 1] = warm_head end
  return found
end

local function setups_of(id)
  return read('lane', read('unit', id).lane).setups
end

local function is_warm(job, id)
  for _, setup in ipairs(setups_of(id)) do
    if not job.setups[setup] then return false end
  end
  return #setups_of(id) > 0
end

-- The longest unit, less the set-ups that this job would have to add. A job with no use left for
-- its own set-ups is instead drawn to those that nobody has begun.
local function choose(job)
  local found, has_warm = candidates(job), false
  for _, id in ipairs(found) do has_warm = has_warm or is_warm(job, id) end
  local best, best_value
  for _, id in ipairs(found) do
    local value = read('unit', id).time
    for _, setup in ipairs(setups_of(id)) do
      local sign = (has_warm or count('setup', setup) > 0) and -1 or 1
      if not job.setups[setup] then value = value + sign * read('setup', setup).time end
    end
    if not best or value > best_value then best, best_value = id, value end
  end
  return best
end

local function enrol(members, kind, id)
  if not members[id] then add(kind, id, 1) end
  members[id] = true
end

local function hold(job, id)
  local unit = read('unit', id)
  local lane = edit('lane', unit.lane)
  redis.call('ZREM', READY, id)
  if lane.head == id then
    lane.head = unit.next
    if lane.head then enqueue(lane.head) end
  end
  job.held[id] = true
  if unit.losses == 1 then job.suspect = id end
  if #lane.setups > 0 then job.lane = unit.lane end
  if lane.group then enrol(job.groups, 'group', lane.group) end
  for _, setup in ipairs(lane.setups) do enrol(job.setups, 'setup', setup) end
  for _, lock in ipairs(lane.locks) do add('lock', lock, 1) end
  add('machine', job.machine, 1)
  edit('machine', job.machine).is_serial = lane.is_serial
  local has_failed = redis.call('HEXISTS', FAILED, id) == 1
  local failure = has_failed and redis.call('HGET', BUILD, 'report:' .. id)
  return {id = id, losses = unit.losses, failure = failure or ''}
end

local function release(job, id)
  job.held[id] = nil
  if job.suspect == id then job.suspect = nil end
  for _, lock in ipairs(read('lane', read('unit', id).lane).locks) do add('lock', lock, -1) end
  add('machine', job.machine, -1)
  edit('machine', job.machine).is_serial = false
  edit('unit', id).is_open = false
  build.open = build.open - 1
end

local function accept_reports(job)
  for _, name in ipairs(request.read or {}) do redis.call('SADD', READ, name) end
  if request.versions then redis.call('RPUSH', VERSIONS, request.versions) end
  if request.data then
    add('batches', 'all', 1)
    redis.call('HSET', BUILD, 'data:' .. count('batches', 'all'), request.data)
  end
  for position, done in ipairs(request.done) do
    if job.held[done.id] then
      release(job, done.id)
      if done.awaits_end then
        edit('unit', done.id).earlier = job.awaiting_end
        job.awaiting_end = done.id
      end
    end
    redis.call('HSET', BUILD, 'report:' .. done.id, ARGV[position + 1])
    if done.has_skip then
      edit('unit', done.id).has_skip = true
      build.has_skips = true
    end
    if done.has_failed then
      redis.call('HSET', FAILED, done.id, request.job)
      build.is_halted = build.is_halted or job.fails_fast
    else
      redis.call('HDEL', FAILED, done.id)
    end
  end
end

-- A pass counts only if its job lived to see the test's services end well, and to store its
-- coverage.
local function revoke_unconfirmed(job_id, job)
  local id = job.awaiting_end
  while id do
    if redis.call('HGET', FAILED, id) ~= job_id then
      redis.call('HDEL', BUILD, 'report:' .. id)
      reopen(id)
    end
    id = read('unit', id).earlier
  end
end

local function remove(job_id, state, saw_end)
  local job = edit('job', job_id)
  for id in pairs(job.held) do
    release(job, id)
    if state == 'dropped' then edit('unit', id).losses = read('unit', id).losses + 1 end
    reopen(id)
  end
  if not saw_end then revoke_unconfirmed(job_id, job) end
  for group in pairs(job.groups) do add('group', group, -1) end
  for setup in pairs(job.setups) do add('setup', setup, -1) end
  job.state = state
  edit('live', '')[job_id] = nil
end

local function sweep()
  local is_due = now >= build.next_sweep or now < build.next_sweep - SWEEP_MILLISECONDS
  if not is_due and request.action ~= 'join' then return end
  build.next_sweep = now + SWEEP_MILLISECONDS
  for job_id in pairs(read('live', '')) do
    if read('job', job_id).deadline < now then remove(job_id, 'dropped', false) end
  end
end

local function rerun_failures()
  local failures = redis.call('HGETALL', FAILED)
  for position = 1, #failures, 2 do
    local id, job_id = failures[position], failures[position + 1]
    if not read('live', '')[job_id] and not read('unit', id).is_open then
      edit('unit', id).losses = 0
      reopen(id)
      build.is_halted = false
    end
  end
end

local function rerun_passes(only_skips)
  for _, field in ipairs(redis.call('HKEYS', BUILD)) do
    local id = field:match('^report:(.*)')
    if id and redis.call('HEXISTS', FAILED, id) == 0 and not read('unit', id).is_open
        and (not only_skips or read('unit', id).has_skip) then
      redis.call('HDEL', BUILD, field)
      reopen(id)
    end
  end
end

-- Since the joining job first asked. One that was killed looks alive until its lease ends.
local function has_heard_from_job()
  return request.since and build.heard > request.since
end

local function differs_from_earlier_jobs()
  return request.has_other_data or not (read('files', '') or {})[request.files]
end

-- Nil if the CI service does not say.
local function is_retry()
  if request.is_retry == false or not request.name then return request.is_retry end
  return count('name', request.name) > 0
end

local handlers = {}

function handlers.join()
  -- Jobs side by side may each have built the programs, but a later one must not pass on theirs.
  local is_later = build.joins > 0 and not next(read('live', '')) and not has_heard_from_job()
  local starts_over = is_later and differs_from_earlier_jobs()
  if starts_over then
    rerun_passes(false)
    write('files', '', {})
    redis.call('DEL', READ, VERSIONS)
    edit('batches', 'void').count = count('batches', 'all')
  elseif is_later and build.has_skips then
    rerun_passes(true) -- what they require may have come
  end
  edit('files', '')[request.files] = true
  build.programs = request.programs
  if is_retry() ~= false then rerun_failures() end
  if request.name then add('name', request.name, 1) end
  build.joins = build.joins + 1
  edit('live', '')[request.job] = true
  write('job', request.job, {
    state = 'live', machine = request.machine, fails_fast = request.fails_fast, held = {},
    groups = {}, setups = {}, lease = request.lease, deadline = now + request.lease})
  return {token = build.token, failed = redis.call('HKEYS', FAILED), starts_over = starts_over}
end

function handlers.exchange(job)
  accept_reports(job)
  local units, wanted = {}, request.wanted
  while wanted > 0 and not build.is_halted and not edit('machine', job.machine).is_serial do
    local id = choose(job)
    if not id then break end
    units[#units + 1] = hold(job, id)
    wanted = wanted - read('unit', id).size
  end
  return {units = units, open = build.open, is_halted = build.is_halted}
end

function handlers.leave(job)
  accept_reports(job)
  remove(request.job, 'left', request.saw_end)
  return {failed = redis.call('HKEYS', FAILED)}
end

function handlers.status()
  local jobs = 0
  for _ in pairs(read('live', '')) do jobs = jobs + 1 end
  return {token = build.token, open = build.open, jobs = jobs, joins = build.joins,
          is_halted = build.is_halted, has_refused = redis.call('HEXISTS', BUILD, 'refused') == 1}
end

local function refusal(reason, details)
  return cjson.encode({refusal = reason, details = details})
end

-- A restart or an eviction can take a key away, or bring back an older state.
local function is_whole(job)
  return (not request.token or request.token == build.token)
    and build.ready == redis.call('ZCARD', READY) and build.failed == redis.call('HLEN', FAILED)
    and build.read == redis.call('SCARD', READ) and build.versions == redis.call('LLEN', VERSIONS)
    and (not request.job or request.number <= (job and job.number or 0) + 1)
end

local function has_live_job()
  for job_id in pairs(read('live', '')) do
    if read('job', job_id).deadline >= now then return true end
  end
  return false
end

-- Otherwise one program's pass would make another's failure look flaky.
local function may_replace_programs()
  return not has_live_job() and (is_retry() or (is_retry() == nil and build.failed == 0))
end

-- Nil once it is known whether the joining job must start over.
local function what_to_settle()
  if request.action ~= 'join' or has_heard_from_job() then return nil end
  local first, last = count('batches', 'void') + 1, count('batches', 'all')
  if last >= first and last > (request.compared or 0) then
    local batches = {}
    for number = first, last do
      batches[#batches + 1] = redis.call('HGET', BUILD, 'data:' .. number)
    end
    return {now = now, batches = batches, last = last}
  end
  return differs_from_earlier_jobs() and has_live_job() and {now = now} or nil
end

local job = build and request.job and read('job', request.job)
if not build then
  if request.token then return refusal('lost') end
  if not request.layout then return refusal('absent') end
elseif build.format ~= FORMAT then
  return refusal('format')
elseif not is_whole(job) then
  return refusal('lost')
elseif job and job.state == 'dropped' then
  return refusal('dropped')
elseif job and request.number <= job.number then
  return job.reply -- the request was sent again, after its connection broke
elseif request.fingerprint and request.fingerprint ~= build.fingerprint then
  redis.call('HSET', BUILD, 'refused', 1)
  return refusal('differs', build.fingerprint)
end
local unsettled = build and what_to_settle()
if unsettled then
  return refusal('undecided', unsettled)
elseif build and request.programs and request.programs ~= build.programs
    and not may_replace_programs() then
  redis.call('HSET', BUILD, 'refused', 1)
  return refusal('programs', build.programs)
end

-- A full Redis refuses only the first write of a script, so it refuses the request as a whole.
redis.call('HSET', BUILD, 'used', now)
if not build then create(request.layout) end
edit('build', '')
if job then edit('job', request.job).deadline = now + job.lease end
sweep()
local reply = cjson.encode(handlers[request.action](job))
if request.job then
  job = edit('job', request.job)
  job.number, job.reply, build.heard = request.number, reply, now
end

build.ready, build.failed = redis.call('ZCARD', READY), redis.call('HLEN', FAILED)
build.read, build.versions = redis.call('SCARD', READ), redis.call('LLEN', VERSIONS)
for field in pairs(edited) do redis.call('HSET', BUILD, field, cjson.encode(records[field])) end
for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, EXPIRY_SECONDS) end
return reply
