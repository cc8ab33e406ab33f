// The thread pool. Each worker takes a batch of consecutive functions, and compiles it into the
// batch's own memory. The client's thread is a worker too, and between its batches it delivers the
// finished ones in source order. A function's code depends on nothing that another worker does, so
// the output is the same for any number of threads. There is a fixed number of batches, which
// bounds the memory that waits to be delivered.
//
// A huge function near the end of the module would keep one worker busy long after the others had
// finished. So each thread but the client's may begin with one such function, out of turn. That is
// its *head start*.
#include "pipeline/workers.h"

#include <pthread.h>
#include <sched.h>

#include "pipeline/statistics.h"

enum {
    LEAST_SHARED_BYTES = 4 << 20,   // about 0.1 s of work; a smaller module gets one thread
    THREAD_INPUT_BYTES = 512 << 10, // less than this does not pay for a thread
    UNOPTIMIZED_DISCOUNT = 4,       // a byte is this many times less work at -O0
    BATCHES_PER_WORKER = 16,
    MOST_WORKERS = 256,
    WORKER_STACK_BYTES = 4 * ISELC_STACK_BYTES, // with room for a sanitiser's larger frames
    HUGE_FUNCTIONS_PER_SHARE = 8, // a function is huge if fewer would make up a worker's share
};

typedef struct ThreadPool ThreadPool;

typedef struct Worker {
    ThreadPool *pool;
    pthread_t thread;
    Batch head_start; // empty if it has none
    BatchCompiler compiler;
} Worker;

struct ThreadPool {
    const Compilation *compilation;
    const ModuleReader *reader;
    const iselc_job *job;
    Output *output;
    DeferredDefinitions *deferred;
    uint64_t total_work;

    pthread_mutex_t lock; // guards the fields below
    pthread_cond_t changed;
    uint32_t next_global;   // the first that is not yet in the queue
    Batch *head_starts;     // those that are not yet in the queue, in source order
    Batch *oldest, *newest; // the queue of those taken and not yet delivered
    Batch *spare;           // the most recently used first, since its pages are warm
};

// ---- The queue. The lock is held on entry and on return. ----

static bool has_work_left(const ThreadPool *pool) {
    return pool->next_global < pool->compilation->module->globals.count;
}

static void drop_remaining_work(ThreadPool *pool) {
    pool->next_global = pool->compilation->module->globals.count;
    pthread_cond_broadcast(&pool->changed);
}

static void enqueue(ThreadPool *pool, Batch *batch) {
    batch->next = NULL;
    *(pool->oldest ? &pool->newest->next : &pool->oldest) = batch;
    pool->newest = batch;
    pool->next_global = batch->end;
}

// The end of what can be taken before a head start has its turn.
static uint32_t end_of_free_work(const ThreadPool *pool) {
    return pool->head_starts ? pool->head_starts->first : pool->compilation->module->globals.count;
}

// Adds to the queue the head starts whose turn has come, so that they are delivered in source
// order.
static void enqueue_head_starts(ThreadPool *pool) {
    while (pool->head_starts && pool->head_starts->first == pool->next_global) {
        Batch *batch = pool->head_starts;
        pool->head_starts = batch->next;
        enqueue(pool, batch);
    }
}

// Gives each worker but the first one huge function, starting from the end of the module.
static void give_head_starts(ThreadPool *pool, Worker *workers, unsigned count) {
    const Module *module = pool->compilation->module;
    uint64_t least_size = pool->total_work / count / HUGE_FUNCTIONS_PER_SHARE;
    for (uint32_t i = module->globals.count, next = 1; next < count && i-- > 0;) {
        if (work_in(pool->reader, module->globals.items[i]) <= least_size)
            continue;
        workers[next].head_start = (Batch){.next = pool->head_starts, .first = i, .end = i + 1};
        pool->head_starts = &workers[next++].head_start;
    }
    enqueue_head_starts(pool);
}

// Fills a spare batch with the next functions, and adds it to the queue.
static Batch *take_batch(ThreadPool *pool) {
    Batch *batch = pool->spare;
    pool->spare = batch->next;
    batch->is_finished = false;
    batch->first = batch->end = pool->next_global;
    for (uint64_t size = 0; size < BATCH_INPUT_BYTES && batch->end < end_of_free_work(pool);)
        size += work_in(pool->reader, pool->compilation->module->globals.items[batch->end++]);
    enqueue(pool, batch);
    enqueue_head_starts(pool);
    return batch;
}

// Compiles the batch, releasing the lock meanwhile. Returns false if that failed.
static bool work_on(Worker *worker, Batch *batch) {
    ThreadPool *pool = worker->pool;
    pthread_mutex_unlock(&pool->lock);
    compile_batch(&worker->compiler, batch);
    pthread_mutex_lock(&pool->lock);
    batch->is_finished = true;
    pthread_cond_broadcast(&pool->changed);
    return !batch->failure;
}

// Compiles a batch if one can be taken, and otherwise waits for a change.
static void work_or_wait(Worker *worker) {
    ThreadPool *pool = worker->pool;
    if (!has_work_left(pool) || !pool->spare)
        pthread_cond_wait(&pool->changed, &pool->lock);
    else if (!work_on(worker, take_batch(pool)))
        drop_remaining_work(pool);
}

// The body of each thread but the client's. If its head start fails, the other workers carry on,
// since an earlier function may have an error too, and the earliest is the one to report.
static void *run_worker(void *argument) {
    Worker *worker = argument;
    pthread_mutex_lock(&worker->pool->lock);
    bool is_well = !worker->head_start.end || work_on(worker, &worker->head_start);
    while (is_well && has_work_left(worker->pool))
        work_or_wait(worker);
    pthread_mutex_unlock(&worker->pool->lock);
    return NULL;
}

static void report(const ThreadPool *pool, Batch *batch, Failure *failure) {
    client_list(pool->job, &batch->products.listing);
    array_for_each (drawing, &batch->products.drawings)
        client_save(pool->job, drawing->file_name, &drawing->contents, failure);
    array_for_each (warning, &batch->products.warnings)
        client_warn(pool->job, warning->location, "%s", warning->message);
    pool->output->first_unreported = batch->end;
}

// Hands a finished batch to the client, without the lock. Returns false, with the reason in
// `failure`, if the batch or the client failed.
static bool deliver(const ThreadPool *pool, Batch *batch, Failure *failure) {
    if (setjmp(failure->handler))
        return false;
    if (batch->end > pool->output->first_unreported)
        report(pool, batch, failure);
    if (batch->failure)
        fail_at(failure, batch->failure->location, "%s", batch->failure->message);
    output_take(pool->output, &batch->products.assembly, failure);
    array_for_each (definition, &batch->products.deferred.list)
        defer_definition(pool->deferred, *definition);
    return true;
}

// The loop of the client's thread: delivers the oldest batch if it is finished, and otherwise works
// like any other thread. Returns false on the first failure.
static bool work_and_deliver(Worker *worker, Failure *failure) {
    ThreadPool *pool = worker->pool;
    bool is_well = true;
    while (is_well && (pool->oldest || has_work_left(pool)) && !output_is_given_up(pool->output)) {
        Batch *batch = pool->oldest;
        if (!batch || !batch->is_finished) {
            work_or_wait(worker);
            continue;
        }
        pool->oldest = batch->next;
        pthread_mutex_unlock(&pool->lock);
        is_well = deliver(pool, batch, failure);
        pthread_mutex_lock(&pool->lock);
        if (is_well) {
            batch->next = pool->spare;
            pool->spare = batch;
            pthread_cond_broadcast(&pool->changed);
        }
    }
    drop_remaining_work(pool);
    return is_well;
}

// ---- Starting and stopping the pool ----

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

// The count that the options ask for, or else one that suits `size` bytes of input. There are never
// more workers than batches.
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
static bool run_pool(Worker *workers, unsigned count, Failure *failure) {
    ThreadPool *pool = workers[0].pool;
    unsigned started = 1;
    pthread_mutex_lock(&pool->lock);
    while (started < count && start_thread(&workers[started]))
        started++;
    give_head_starts(pool, workers, started);
    bool is_well = work_and_deliver(&workers[0], failure);
    pthread_mutex_unlock(&pool->lock);
    while (started > 1)
        pthread_join(workers[--started].thread, NULL);
    return is_well;
}

// Sets up the pool, runs it, and frees it. A failure is caught meanwhile, and raised again only
// once the threads have ended.
void compile_functions(const Compilation *compilation, const ModuleReader *reader,
                       const iselc_job *job, Output *output, DeferredDefinitions *deferred,
                       Statistics *statistics) {
    Arena *arena = deferred->arena;
    uint64_t size = total_work(compilation->module, reader);
    unsigned worker_count = choose_worker_count(compilation, size);
    unsigned batch_count = worker_count == 1 ? 1 : worker_count * BATCHES_PER_WORKER;
    Worker *workers = arena_zeroed(arena, Worker, worker_count);
    Batch *batches = arena_zeroed(arena, Batch, batch_count);
    ThreadPool pool = {.compilation = compilation,
                       .reader = reader,
                       .job = job,
                       .output = output,
                       .deferred = deferred,
                       .total_work = size,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER,
                       .spare = batches};
    for (unsigned i = 0; i < worker_count; i++) {
        workers[i].pool = &pool;
        batch_compiler_start(&workers[i].compiler, compilation, reader, job);
    }
    for (unsigned i = 1; i < batch_count; i++)
        batches[i - 1].next = &batches[i];

    // No failure may leave this function while threads run or their memory is held.
    Failure *outer = arena->failure, failure;
    arena->failure = &failure;
    bool is_well = run_pool(workers, worker_count, &failure);
    arena->failure = outer;

    for (unsigned i = 0; i < worker_count; i++) {
        add_statistics(statistics, &workers[i].compiler.statistics);
        batch_compiler_free(&workers[i].compiler);
        arena_free(&workers[i].head_start.arena);
    }
    for (unsigned i = 0; i < batch_count; i++)
        arena_free(&batches[i].arena);
    pthread_cond_destroy(&pool.changed);
    pthread_mutex_destroy(&pool.lock);
    if (!is_well)
        fail_at(outer, failure.location, "%s", failure.message);
}
