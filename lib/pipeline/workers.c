// Workers take batches of consecutive functions, and compile each batch into memory of its own. The
// client's thread is a worker too, and between its batches it delivers those that are finished, in
// order. A function's code depends on nothing that another worker does, so the output is the same
// for any number of them. Only so many batches may wait, which bounds the memory.
//
// A huge function near the end would keep one worker busy long after the others had finished. So
// each of the other threads may begin with one, out of turn: a head start.
#include "pipeline/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>

#include "pipeline/statistics.h"
#include "pipeline/views.h"

enum {
    BATCH_INPUT_BYTES = 128 << 10, // a batch ends with the function that reaches this
    LEAST_SHARED_BYTES = 4 << 20,  // a tenth of a second; on less, a second core adds much CPU time
    THREAD_INPUT_BYTES = 512 << 10, // less than this does not pay for a thread
    UNOPTIMIZED_DISCOUNT = 4,       // a byte is this many times less work at -O0
    BATCHES_PER_WORKER = 16,
    LONGEST_CONVOY = 16,
    CONVOY_INPUT_BYTES = 32 << 10, // more would not stay in the cache
    MOST_WORKERS = 256,
    HUGE_FUNCTIONS_PER_SHARE = 8,     // a function is huge if fewer would make up a worker's share
    SCRATCH_BYTES_PER_INPUT_BYTE = 5, // in a small module, where one function may be much of it
};

typedef struct Batch {
    struct Batch *next;  // in the queue, or among the head starts or the spare ones
    uint32_t first, end; // of Module.globals
    bool is_finished;
    Arena arena;
    Products products;
    const Failure *failure; // its worker's, if it failed
} Batch;

typedef struct Crew Crew;

typedef struct Worker {
    Crew *crew;
    pthread_t thread;
    Batch head_start;       // empty if it has none
    Arena lasting, scratch; // the second is reset after each function
    BodyReader *reader;
    const Global *function; // being compiled; NULL if several are
    Failure failure;        // a worker that fails takes no more work, so this lasts
    Statistics statistics;
} Worker;

struct Crew {
    const Compilation *compilation;
    const ModuleReader *reader;
    const iselc_job *job;
    Requests *requests;
    uint64_t input_size; // of all the functions

    pthread_mutex_t lock; // over what follows
    pthread_cond_t changed;
    uint32_t next_global;   // the first that is not yet in the queue
    Batch *head_starts;     // in order: those that are not yet in it
    Batch *oldest, *newest; // the queue of those taken and not yet delivered
    Batch *spare;           // the most recently used first, since its pages are warm
};

static bool has_code(const Global *global) {
    return global->kind == GLOBAL_FUNCTION && global_is_emitted(global);
}

bool needs_compiling(const Options *options, const Global *global) {
    return has_code(global) && (!options->explained || text_is(global->name, options->explained));
}

static uint64_t input_size(const ModuleReader *reader, const Global *global) {
    return has_code(global) ? body_size_as_text(reader, global) : 0;
}

// ---- Compiling a batch ----

// Small functions go through the passes in convoy, so that each pass is fetched into the
// processor's cache once for them all.
static void compile_in_convoys(Worker *worker, Batch *batch, uint32_t longest_convoy) {
    const Crew *crew = worker->crew;
    const Compilation *compilation = crew->compilation;
    if (!worker->reader)
        worker->reader = body_reader_create(crew->reader, &worker->lasting);
    for (uint32_t i = batch->first; i < batch->end;) {
        Unit units[LONGEST_CONVOY];
        NodeSpace space = {0};
        uint32_t count = 0;
        for (uint64_t size = 0; i < batch->end && count < longest_convoy; i++) {
            const Global *global = compilation->module->globals.items[i];
            if (!needs_compiling(compilation->options, global))
                continue;
            size += input_size(crew->reader, global);
            if (count && size > CONVOY_INPUT_BYTES)
                break;
            worker->function = count ? NULL : global;
            units[count++] = (Unit){compilation,
                                    global,
                                    client_input(crew->job),
                                    worker->reader,
                                    &worker->scratch,
                                    &batch->products,
                                    .statistics = &worker->statistics,
                                    &space};
        }
        arena_reset(&worker->scratch);
        if (count)
            run_passes(units, count);
    }
}

// An offset into bitcode tells a person little, so the message names the function too.
static void place_in_function(Failure *failure, const Global *function, const iselc_job *job) {
    size_t length = strlen(failure->message);
    if (failure->location == NO_LOCATION)
        failure->location = function->location;
    if (!input_has_lines(client_input(job)))
        snprintf(failure->message + length, sizeof failure->message - length, " (in @%.*s)",
                 TEXT_ARGUMENTS(function->name));
}

static bool try_batch(Worker *worker, Batch *batch, uint32_t longest_convoy) {
    Arena *arena = &batch->arena;
    arena->failure = worker->lasting.failure = worker->scratch.failure = &worker->failure;
    arena_reset(arena);
    batch->products = (Products){
        .assembly = {.arena = arena}, .listing = {.arena = arena}, .requests = {.arena = arena}};
    if (setjmp(worker->failure.handler))
        return false;
    buffer_reserve(&batch->products.assembly, BATCH_INPUT_BYTES);
    compile_in_convoys(worker, batch, longest_convoy);
    return true;
}

static void compile_batch(Worker *worker, Batch *batch) {
    const Crew *crew = worker->crew;
    bool is_well =
        try_batch(worker, batch, shows_passes(crew->compilation->options) ? 1 : LONGEST_CONVOY);
    // The first error that a convoy meets need not be its first function's, so they go singly now.
    if (!is_well && !worker->function) {
        worker->reader = NULL;
        is_well = try_batch(worker, batch, 1);
    }
    if (!is_well)
        batch->failure = &worker->failure;
    if (!is_well && worker->function)
        place_in_function(&worker->failure, worker->function, crew->job);
    current_activity.pass = NULL;
}

// ---- The queue. The lock is held on entry and on return. ----

static bool has_work_left(const Crew *crew) {
    return crew->next_global < crew->compilation->module->globals.count;
}

static void drop_remaining_work(Crew *crew) {
    crew->next_global = crew->compilation->module->globals.count;
    pthread_cond_broadcast(&crew->changed);
}

static void enqueue(Crew *crew, Batch *batch) {
    batch->next = NULL;
    *(crew->oldest ? &crew->newest->next : &crew->oldest) = batch;
    crew->newest = batch;
    crew->next_global = batch->end;
}

// The end of what can be taken before a head start has its turn.
static uint32_t end_of_free_work(const Crew *crew) {
    return crew->head_starts ? crew->head_starts->first : crew->compilation->module->globals.count;
}

static void enqueue_head_starts(Crew *crew) {
    while (crew->head_starts && crew->head_starts->first == crew->next_global) {
        Batch *batch = crew->head_starts;
        crew->head_starts = batch->next;
        enqueue(crew, batch);
    }
}

// Gives out the last of the huge functions.
static void give_head_starts(Crew *crew, Worker *workers, unsigned count) {
    const Module *module = crew->compilation->module;
    uint64_t least_size = crew->input_size / count / HUGE_FUNCTIONS_PER_SHARE;
    for (uint32_t i = module->globals.count, next = 1; next < count && i-- > 0;) {
        if (input_size(crew->reader, module->globals.items[i]) <= least_size)
            continue;
        workers[next].head_start = (Batch){crew->head_starts, .first = i, .end = i + 1};
        crew->head_starts = &workers[next++].head_start;
    }
    enqueue_head_starts(crew);
}

static Batch *take_batch(Crew *crew) {
    Batch *batch = crew->spare;
    crew->spare = batch->next;
    batch->is_finished = false;
    batch->first = batch->end = crew->next_global;
    for (uint64_t size = 0; size < BATCH_INPUT_BYTES && batch->end < end_of_free_work(crew);)
        size += input_size(crew->reader, crew->compilation->module->globals.items[batch->end++]);
    enqueue(crew, batch);
    enqueue_head_starts(crew);
    return batch;
}

// Returns whether it compiled.
static bool work_on(Worker *worker, Batch *batch) {
    Crew *crew = worker->crew;
    pthread_mutex_unlock(&crew->lock);
    compile_batch(worker, batch);
    pthread_mutex_lock(&crew->lock);
    batch->is_finished = true;
    pthread_cond_broadcast(&crew->changed);
    return !batch->failure;
}

// Compiles a batch if one can be taken, and otherwise waits for a change.
static void work_or_wait(Worker *worker) {
    Crew *crew = worker->crew;
    if (!has_work_left(crew) || !crew->spare)
        pthread_cond_wait(&crew->changed, &crew->lock);
    else if (!work_on(worker, take_batch(crew)))
        drop_remaining_work(crew);
}

// If a head start fails, the others carry on, since an earlier function's error is the one to tell.
static void *run_worker(void *argument) {
    Worker *worker = argument;
    pthread_mutex_lock(&worker->crew->lock);
    bool is_well = !worker->head_start.end || work_on(worker, &worker->head_start);
    while (is_well && has_work_left(worker->crew))
        work_or_wait(worker);
    pthread_mutex_unlock(&worker->crew->lock);
    return NULL;
}

// Runs without the lock. Returns whether all is well so far; if not, `failure` says why.
static bool deliver(const Crew *crew, Batch *batch, Failure *failure) {
    if (setjmp(failure->handler))
        return false;
    client_list(crew->job, &batch->products.listing);
    array_for_each (drawing, &batch->products.drawings)
        client_save(crew->job, drawing->file_name, &drawing->contents, failure);
    if (batch->failure)
        fail_at(failure, batch->failure->location, "%s", batch->failure->message);
    client_write(crew->job, &batch->products.assembly, failure);
    array_for_each (request, &batch->products.requests.list)
        add_request(crew->requests, *request);
    return true;
}

static bool work_and_deliver(Worker *worker, Failure *failure) {
    Crew *crew = worker->crew;
    bool is_well = true;
    while (is_well && (crew->oldest || has_work_left(crew))) {
        Batch *batch = crew->oldest;
        if (!batch || !batch->is_finished) {
            work_or_wait(worker);
            continue;
        }
        crew->oldest = batch->next;
        pthread_mutex_unlock(&crew->lock);
        is_well = deliver(crew, batch, failure);
        pthread_mutex_lock(&crew->lock);
        if (is_well) {
            batch->next = crew->spare;
            crew->spare = batch;
            pthread_cond_broadcast(&crew->changed);
        }
    }
    drop_remaining_work(crew);
    return is_well;
}

// ---- The crew ----

static unsigned available_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

static uint64_t total_input_size(const Module *module, const ModuleReader *reader) {
    uint64_t size = 0;
    array_for_each (global, &module->globals)
        size += input_size(reader, *global);
    return size;
}

static unsigned choose_worker_count(const Compilation *compilation, uint64_t size) {
    uint64_t count = compilation->options->threads;
    uint64_t work = compilation->options->level ? size : size / UNOPTIMIZED_DISCOUNT;
    if (!count && work >= LEAST_SHARED_BYTES)
        count = MIN(work / THREAD_INPUT_BYTES, available_cores());
    count = MIN(count, size / BATCH_INPUT_BYTES + 1);
    return (unsigned)MAX(MIN(count, MOST_WORKERS), 1);
}

// Worker 0 is this thread. If another cannot be started, fewer do the work.
static bool run_crew(Worker *workers, unsigned count, Failure *failure) {
    Crew *crew = workers[0].crew;
    unsigned started = 1;
    pthread_mutex_lock(&crew->lock);
    while (started < count &&
           pthread_create(&workers[started].thread, NULL, run_worker, &workers[started]) == 0)
        started++;
    give_head_starts(crew, workers, started);
    bool is_well = work_and_deliver(&workers[0], failure);
    pthread_mutex_unlock(&crew->lock);
    while (started > 1)
        pthread_join(workers[--started].thread, NULL);
    return is_well;
}

void compile_functions(const Compilation *compilation, const ModuleReader *reader,
                       const iselc_job *job, Requests *requests, Statistics *statistics) {
    Arena *arena = requests->arena;
    uint64_t size = total_input_size(compilation->module, reader);
    unsigned worker_count = choose_worker_count(compilation, size);
    unsigned batch_count = worker_count == 1 ? 1 : worker_count * BATCHES_PER_WORKER;
    Worker *workers = arena_zeroed(arena, Worker, worker_count);
    Batch *batches = arena_zeroed(arena, Batch, batch_count);
    Crew crew = {compilation,
                 reader,
                 job,
                 requests,
                 size,
                 PTHREAD_MUTEX_INITIALIZER,
                 PTHREAD_COND_INITIALIZER,
                 .spare = batches};
    for (unsigned i = 0; i < worker_count; i++) {
        workers[i].crew = &crew;
        workers[i].scratch.expected_size = job->input_size * SCRATCH_BYTES_PER_INPUT_BYTE;
    }
    for (unsigned i = 1; i < batch_count; i++)
        batches[i - 1].next = &batches[i];

    // No failure may leave this function while threads run or their memory is held.
    Failure *outer = arena->failure, failure;
    arena->failure = &failure;
    bool is_well = run_crew(workers, worker_count, &failure);
    arena->failure = outer;

    for (unsigned i = 0; i < worker_count; i++) {
        add_statistics(statistics, &workers[i].statistics);
        arena_free(&workers[i].lasting);
        arena_free(&workers[i].scratch);
        arena_free(&workers[i].head_start.arena);
    }
    for (unsigned i = 0; i < batch_count; i++)
        arena_free(&batches[i].arena);
    pthread_cond_destroy(&crew.changed);
    pthread_mutex_destroy(&crew.lock);
    if (!is_well)
        fail_at(outer, failure.location, "%s", failure.message);
}
