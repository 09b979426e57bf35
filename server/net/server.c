#include "server/net/server.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "common/base/rng.h"
#include "proto/limits.h"
#include "server/host/host.h"
#include "server/net/listener.h"
#include "server/net/logger.h"
#include "server/net/serve.h"
#include "server/net/workers.h"

enum {
    OWN_DESCRIPTORS = 32,    /* the loop, the database, the table, a backup */
    SPARE_DESCRIPTORS = 256, /* to refuse and close connections politely */
    SHORTEST_TURN_NS = 50 * 1000,
    LONGEST_TURN_NS = 1000 * 1000,
};

static const int signal_numbers[] = {SIGINT, SIGTERM, SIGHUP};

struct Server {
    uv_loop_t loop;
    uv_prepare_t before_sleep;
    uv_idle_t stay_awake;
    uv_timer_t alarm;
    uv_signal_t signals[COUNT_OF(signal_numbers)];
    Listener listener;
    Logger logger;
    Workers *workers;
    bool stopping, stopped, failed;
    Fault fault;
    Hub hub;
};

static void stop(Server *server) {
    if (server->stopped) return;
    server->stopped = true;
    listener_close(&server->listener);
    serve_no_more(&server->hub);
    uv_close((uv_handle_t *)&server->before_sleep, NULL);
    uv_close((uv_handle_t *)&server->stay_awake, NULL);
    uv_close((uv_handle_t *)&server->alarm, NULL);
    for (size_t i = 0; i < COUNT_OF(server->signals); i++)
        uv_close((uv_handle_t *)&server->signals[i], NULL);
    if (server->workers) workers_stop(server->workers);
}

static bool commit(Server *server) {
    Hub *hub = &server->hub;
    uint64_t commits = core_stats(hub->core)->commits;
    int64_t start_ns = (int64_t)uv_hrtime();
    if (!core_commit(hub->core, &server->fault)) return false;
    int64_t took_ns = hub_read_time(hub) - start_ns;
    if (core_stats(hub->core)->commits != commits)
        histogram_add(&hub->metrics.commit_latency, took_ns, 1);
    /* A busy connection may take half as long as a commit does: that keeps its batches large, and
     * adds little to what the others wait anyway. */
    int64_t turn_ns = took_ns / 2;
    hub->turn_ns = turn_ns < SHORTEST_TURN_NS  ? SHORTEST_TURN_NS
                   : turn_ns > LONGEST_TURN_NS ? LONGEST_TURN_NS
                                               : turn_ns;
    return true;
}

/* Waking is enough: the pass follows. */
static void on_idle(uv_idle_t *idle UNUSED) {}
static void on_alarm(uv_timer_t *timer UNUSED) {}

static int64_t next_deadline(const Hub *hub) {
    const HeapNode *own = heap_first(&hub->deadlines);
    int64_t core_ms = core_deadline(hub->core);
    return own && own->due_ms < core_ms ? own->due_ms : core_ms;
}

static void plan_sleep(Server *server, bool more_to_do) {
    Hub *hub = &server->hub;
    int sleep_ms = clock_plan(&hub->clock, more_to_do ? 0 : next_deadline(hub));
    if (sleep_ms)
        uv_idle_stop(&server->stay_awake);
    else
        uv_idle_start(&server->stay_awake, on_idle);
    if (sleep_ms > 0) {
        uv_update_time(&server->loop);
        uv_timer_start(&server->alarm, on_alarm, (uint64_t)sleep_ms, 0);
    } else {
        uv_timer_stop(&server->alarm);
    }
}

/* Returns whether connections were closed, which leaves more to commit. */
static bool commit_and_send(Server *server) {
    Hub *hub = &server->hub;
    hub->turns = 0;
    if (!commit(server)) {
        server->failed = true;
        stop(server);
        return false;
    }
    workers_dispatch(server->workers);
    bool closed_any = serve_output(hub);
    hub_read_time(hub);
    hub_time_moves(hub);
    return closed_any;
}

/* libuv polls on while there is more to read, until the connections that come up twice in a pass
 * have been paused. That is wasted if the pass's end has nothing to do, so then a new one begins.
 */
static void end_batch(Hub *hub) {
    commit_and_send(CONTAINER_OF(hub, Server, hub));
    if (!hub->waiting.count && next_deadline(hub) > hub->now.ms) hub->pass++;
}

static void finish_pass(uv_prepare_t *prepare) {
    Server *server = prepare->data;
    Hub *hub = &server->hub;
    hub_read_time(hub);
    serve_waiting(hub);
    if (server->failed) return;
    core_expire(hub->core);
    bool closed_any = commit_and_send(server);
    if (server->failed) return;
    logger_flush(&server->logger);
    hub->pass++;
    hub->echoes.passes++;
    if (server->stopping)
        stop(server);
    else
        plan_sleep(server, closed_any || hub->waiting.count || hub->echoes.held.count);
}

static void reload_certificate(Hub *hub) {
    Fault fault;
    if (!hub->tls)
        log_event(&hub->log, LOG_INFO, "SIGHUP: there is no certificate to reload");
    else if (tls_context_reload(hub->tls, hub->config->tls_cert, hub->config->tls_key, &fault))
        log_event(&hub->log, LOG_INFO, "reloaded the certificate %s", hub->config->tls_cert);
    else
        log_event(&hub->log, LOG_ERROR, "keeping the old certificate: %s", fault.text);
}

static void on_signal(uv_signal_t *signal, int number) {
    Server *server = signal->data;
    if (number == SIGHUP) {
        reload_certificate(&server->hub);
        return;
    }
    log_event(&server->hub.log, LOG_INFO, "stopping on %s",
              number == SIGINT ? "SIGINT" : "SIGTERM");
    server->stopping = true;
}

static void on_connection(uv_stream_t *listener, int status) {
    Hub *hub = listener->data;
    if (status)
        log_event(&hub->log, LOG_WARN, "cannot accept a connection: %s", uv_strerror(status));
    else
        serve_accept(hub, listener);
}

static void limit_connections(Hub *hub) {
    struct rlimit limit;
    CHECK(!getrlimit(RLIMIT_NOFILE, &limit));
    struct rlimit raised = {limit.rlim_max, limit.rlim_max};
    size_t descriptors = setrlimit(RLIMIT_NOFILE, &raised) ? limit.rlim_cur : raised.rlim_cur;
    descriptors -= descriptors / 2 < OWN_DESCRIPTORS ? descriptors / 2 : OWN_DESCRIPTORS;
    size_t spare = descriptors / 8 < SPARE_DESCRIPTORS ? descriptors / 8 : SPARE_DESCRIPTORS;
    size_t wanted = (size_t)hub->config->max_connections;
    hub->descriptor_limit = descriptors;
    hub->metrics.connection_limit = descriptors - spare < wanted ? descriptors - spare : wanted;
}

static void start_handles(Server *server) {
    uv_loop_t *loop = &server->loop;
    CHECK(!uv_prepare_init(loop, &server->before_sleep) &&
          !uv_idle_init(loop, &server->stay_awake) && !uv_timer_init(loop, &server->alarm));
    server->before_sleep.data = server;
    for (size_t i = 0; i < COUNT_OF(server->signals); i++) {
        CHECK(!uv_signal_init(loop, &server->signals[i]));
        server->signals[i].data = server;
        uv_signal_start(&server->signals[i], on_signal, signal_numbers[i]);
    }
}

Server *server_open(const ServerConfig *config, Fault *fault) {
    Server *server = mem_alloc(sizeof *server);
    Hub *hub = &server->hub;
    hub->config = config;
    hub->end_batch = end_batch;
    hub->bound = &server->listener.bound;
    hub->log = logger_log(&server->logger, config->log_level);
    hub->clock.read_ns = (int64_t)uv_hrtime();
    hub->net.loop = &server->loop;
    hub->net.queue_limit = LIMIT_OUTPUT_BYTES;
    hub->net.total_limit = LIMIT_ALL_OUTPUT_BYTES;
    limit_connections(hub);
    CHECK(!uv_loop_init(&server->loop));
    start_handles(server);
    if (config->tls_cert) hub->tls = tls_context_server(config->tls_cert, config->tls_key, fault);
    if ((hub->tls || !config->tls_cert) &&
        listener_open(&server->listener, &server->loop, &config->listen, on_connection, hub, fault))
        return server;
    server_close(server);
    return NULL;
}

static void wake(void *hub) { hub_read_time(hub); }

bool server_restore(Server *server, Storage *storage, const char *admin_token, Fault *fault) {
    Hub *hub = &server->hub;
    CoreConfig config = {.grace_ms = hub->config->grace_ms,
                         .members_only = hub->config->members_only,
                         .admin_token = admin_token,
                         .seed = rng_system_seed(),
                         .random_bytes = rng_system_bytes,
                         .host = &host_hooks,
                         .log = hub->log};
    hub_read_time(hub);
    hub->core = core_open(&config, storage, hub->now, fault);
    if (!hub->core) return false;
    server->workers = workers_open(&server->loop, hub->core, &hub->log, wake, hub);
    log_event(
        &hub->log, LOG_INFO,
        "started version " TICTACTWO_VERSION " on %s: %zu games in play, up to %zu connections",
        hub->config->data, core_stats(hub->core)->rooms_playing, hub->metrics.connection_limit);
    logger_flush(&server->logger);
    return true;
}

const Address *server_address(const Server *server) { return &server->listener.bound; }

bool server_run(Server *server, Fault *fault) {
    server->hub.clock.read_ns = (int64_t)uv_hrtime(); /* starting up is charged to nobody */
    uv_prepare_start(&server->before_sleep, finish_pass);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    return !server->failed ||
           FAIL(fault, "stopped, because changes could not be saved: %s", server->fault.text);
}

void server_close(Server *server) {
    if (!server) return;
    Hub *hub = &server->hub;
    stop(server);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    CHECK(!uv_loop_close(&server->loop));
    if (hub->core) core_close(hub->core);
    workers_free(server->workers);
    tls_context_free(hub->tls);
    heap_free(&hub->deadlines);
    buf_free(&hub->arrivals);
    logger_close(&server->logger);
    free(server);
}
