#include "client/load/report.h"

#include <inttypes.h>

#include "proto/writer.h"

static const struct {
    const char *name;
    double share;
} percentiles[] = {{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"p99.9", 0.999}, {"max", 1}};

static double latency_ms(const LoadReport *report, size_t row) {
    return (double)histogram_percentile(&report->latency_ns, percentiles[row].share) / 1e6;
}

static double seconds(const LoadReport *report) { return (double)report->elapsed_ns / 1e9; }
static double rate(const LoadReport *report) { return (double)report->moves / seconds(report); }
static double mib(int64_t kib) { return (double)kib / 1024; }

static double us_per_move(const LoadReport *report, int64_t ns) {
    return (double)ns / 1000 / (double)report->moves;
}

static double cores(const LoadReport *report, const Usage *usage) {
    return (double)usage->cpu_ns / (double)report->elapsed_ns;
}

static void describe_usage(const LoadReport *report, const char *label, const Usage *usage,
                           Buf *out) {
    buf_printf(out,
               "%-9s %.1f us of CPU a move (%.1f user), %.0f%% of a core, %.1f MiB (peak %.1f)\n",
               label, us_per_move(report, usage->cpu_ns), us_per_move(report, usage->user_ns),
               100 * cores(report, usage), mib(usage->resident_kib), mib(usage->peak_kib));
}

void load_write_text(const LoadConfig *config, const LoadReport *report, Buf *out) {
    buf_printf(out, "Matches   %" PRId64 " of %s on %" PRId64 " connections, for %.1f s\n",
               config->matches, config->game->title, report->connections, seconds(report));
    buf_printf(out, "Moves     %.0f a second (%" PRId64 " moves, %" PRId64 " games finished",
               rate(report), report->moves, report->games);
    if (report->unanswered) buf_printf(out, ", %" PRId64 " moves unanswered", report->unanswered);
    buf_add_text(out, ")\nLatency  ");
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        buf_printf(out, "%s %s %.2f ms", i ? "," : "", percentiles[i].name, latency_ms(report, i));
    buf_add_char(out, '\n');
    if (config->pid) describe_usage(report, "Server", &report->server, out);
    describe_usage(report, "This test", &report->own, out);
    if (cores(report, &report->own) > 0.95)
        buf_add_text(out, "This test used a whole core, so the server may be able to do more.\n");
}

static void write_usage(const LoadReport *report, const char *key, const Usage *usage, Buf *out) {
    write_object(out, key);
    write_real(out, "cpu_us_per_move", us_per_move(report, usage->cpu_ns));
    write_real(out, "user_us_per_move", us_per_move(report, usage->user_ns));
    write_real(out, "cores", cores(report, usage));
    write_real(out, "resident_mib", mib(usage->resident_kib));
    write_real(out, "peak_mib", mib(usage->peak_kib));
    write_object_end(out);
}

void load_write_json(const LoadConfig *config, const LoadReport *report, Buf *out) {
    write_object(out, NULL);
    write_text(out, "game", config->game->name);
    write_int(out, "matches", config->matches);
    write_int(out, "connections", report->connections);
    write_real(out, "seconds", seconds(report));
    write_int(out, "moves", report->moves);
    write_int(out, "games", report->games);
    write_int(out, "unanswered", report->unanswered);
    write_real(out, "moves_per_second", rate(report));
    write_object(out, "latency_ms");
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        write_real(out, percentiles[i].name, latency_ms(report, i));
    write_object_end(out);
    if (config->pid) write_usage(report, "server", &report->server, out);
    write_usage(report, "load", &report->own, out);
    write_message_end(out);
}
