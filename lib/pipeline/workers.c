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

#include "pipeline/statistics.h"

enum {
    LEAST_SHARED_BYTES = 4 << 20, // a tenth of a second; on less, a second core adds much CPU time
    THREAD_INPUT_BYTES = 512 << 10, // less than this does not pay for a thread
    UNOPTIMIZED_DISCOUNT = 4,       // a byte is this many times less work at -O0
    BATCHES_PER_WORKER = 16,
    MOST_WORKERS = 256,
    WORKER_STACK_BYTES = 4 * ISELC_STACK_BYTES, // with room for a sanitiser's larger frames
    HUGE_FUNCTIONS_PER_SHARE = 8, // a function is huge if fewer would make up a worker's share
};

typedef struct Crew Crew;

typedef struct Worker {
    Crew *crew;
    pthread_t thread;
    Batch head_start; // empty if it has none
    BatchCompiler compiler;
} Worker;

struct Crew {
    const Compilation *compilation;
    const ModuleReader *reader;
    const iselc_job *job;
    Requests *requests;
    uint64_t total_work;

    pthread_mutex_t lock; // over what follows
    pthread_cond_t changed;
    uint32_t next_global;   // the first that is not yet in the queue
    Batch *head_starts;     // in order: those that are not yet in it
    Batch *oldest, *newest; // the queue of those taken and not yet delivered
    Batch *spare;           // the most recently used first, since its pages are warm
};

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
    uint64_t least_size = crew->total_work / count / HUGE_FUNCTIONS_PER_SHARE;
    for (uint32_t i = module->globals.count, next = 1; next < count && i-- > 0;) {
        if (work_in(crew->reader, module->globals.items[i]) <= least_size)
            continue;
        workers[next].head_start = (Batch){.next = crew->head_starts, .first = i, .end = i + 1};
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
        size += work_in(crew->reader, crew->compilation->module->globals.items[batch->end++]);
    enqueue(crew, batch);
    enqueue_head_starts(crew);
    return batch;
}

// Returns whether it compiled.
static bool work_on(Worker *worker, Batch *batch) {
    Crew *crew = worker->crew;
    pthread_mutex_unlock(&crew->lock);
    compile_batch(&worker->compiler, batch);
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
    array_for_each (warning, &batch->products.warnings)
        client_warn(crew->job, warning->location, "%s", warning->message);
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

static uint64_t total_work(const Module *module, const ModuleReader *reader) {
    uint64_t size = 0;
    array_for_each (global, &module->globals)
        size += work_in(reader, *global);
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

static bool start_thread(Worker *worker) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    bool has_started = pthread_create(&worker->thread, &attributes, run_worker, worker) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

// Worker 0 is this thread. If another cannot be started, fewer do the work.
static bool run_crew(Worker *workers, unsigned count, Failure *failure) {
    Crew *crew = workers[0].crew;
    unsigned started = 1;
    pthread_mutex_lock(&crew->lock);
    while (started < count && start_thread(&workers[started]))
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
    uint64_t size = total_work(compilation->module, reader);
    unsigned worker_count = choose_worker_count(compilation, size);
    unsigned batch_count = worker_count == 1 ? 1 : worker_count * BATCHES_PER_WORKER;
    Worker *workers = arena_zeroed(arena, Worker, worker_count);
    Batch *batches = arena_zeroed(arena, Batch, batch_count);
    Crew crew = {.compilation = compilation,
                 .reader = reader,
                 .job = job,
                 .requests = requests,
                 .total_work = size,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER,
                 .spare = batches};
    for (unsigned i = 0; i < worker_count; i++) {
        workers[i].crew = &crew;
        batch_compiler_start(&workers[i].compiler, compilation, reader, job);
    }
    for (unsigned i = 1; i < batch_count; i++)
        batches[i - 1].next = &batches[i];

    // No failure may leave this function while threads run or their memory is held.
    Failure *outer = arena->failure, failure;
    arena->failure = &failure;
    bool is_well = run_crew(workers, worker_count, &failure);
    arena->failure = outer;

    for (unsigned i = 0; i < worker_count; i++) {
        add_statistics(statistics, &workers[i].compiler.statistics);
        batch_compiler_free(&workers[i].compiler);
        arena_free(&workers[i].head_start.arena);
    }
    for (unsigned i = 0; i < batch_count; i++)
        arena_free(&batches[i].arena);
    pthread_cond_destroy(&crew.changed);
    pthread_mutex_destroy(&crew.lock);
    if (!is_well)
        fail_at(outer, failure.location, "%s", failure.message);
}
