/* The progress bar, and Ctrl-C. */
#include "cli/state.h"
#include "io/signals.h"
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_CELLS = 24, FIXED_COLUMNS = BAR_CELLS + 24, USUAL_COLUMNS = 80 };
/* Seconds. A short job shows nothing, and a log gets a line now and then in place of a bar. */
static const double first_draw = 0.3, between_draws = 0.1, between_log_lines = 10;

static atomic_bool interrupted;

static void interrupt(int signal_number) {
    (void)signal_number;
    interrupted = true;
}

bool cli_interrupted(void) { return interrupted; }

void cli_erase_bar(Cli *cli) {
    if (cli->bar.drawn) fputs("\r\033[K", stderr);
    cli->bar.drawn = false;
}

static void write_time_left(const CliBar *bar, double now, char *text, size_t size) {
    const double elapsed = now - bar->started, gained = bar->done - bar->started_from;
    const double left = ceil(elapsed * (1 - bar->done) / gained);
    if (elapsed < 1 || !(gained > 0.005))
        text[0] = '\0';
    else if (left < 100)
        snprintf(text, size, "%.0f s left", left);
    else if (left < 6000)
        snprintf(text, size, "%.0f min left", left / 60);
    else
        snprintf(text, size, "%.1f h left", left / 3600);
}

static void draw(Cli *cli, const char *stage, double now) {
    CliBar *bar = &cli->bar;
    char left[32], cells[BAR_CELLS + 1] = "";
    write_time_left(bar, now, left, sizeof left);
    bar->drawn_at = now;
    if (!bar->terminal) {
        fprintf(stderr, "%s: %3.0f%% %s%s%s\n", cli->program, floor(100 * bar->done), stage,
                *left ? ", " : "", left);
        return;
    }
    for (int32_t k = 0; k < BAR_CELLS; k++) cells[k] = k + 0.5 < bar->done * BAR_CELLS ? '#' : '.';
    struct winsize window;
    const bool sized = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col;
    const int room = gully_maxi((sized ? window.ws_col : USUAL_COLUMNS) - FIXED_COLUMNS, 0);
    fprintf(stderr, "\r[%s] %3.0f%%  %-12s %.*s\033[K", cells, floor(100 * bar->done), left, room,
            stage);
    bar->drawn = true;
}

static bool show_progress(void *user, const char *stage, double done) {
    Cli *cli = user;
    CliBar *bar = &cli->bar;
    const double now = gully_seconds();
    done = gully_clamp(done, 0, 1);
    if (done < bar->done) { /* another job has begun */
        bar->started = now;
        bar->started_from = done;
    }
    bar->done = done;
    const double wait = !bar->terminal ? between_log_lines
                        : bar->drawn   ? between_draws
                                       : first_draw;
    if (!cli->quiet && !cli->silent && now - bar->drawn_at >= wait) draw(cli, stage, now);
    return !interrupted && gully_signals_check(NULL);
}

GullyRun *cli_run(Cli *cli) {
    if (cli->run.progress) return &cli->run;
    cli->run.progress = show_progress;
    cli->run.user = cli;
    const double now = gully_seconds();
    cli->bar = (CliBar){.terminal = isatty(STDERR_FILENO), .started = now, .drawn_at = now};
    struct sigaction before,
        action = {.sa_handler = interrupt, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    /* A shell's background jobs are meant to stay deaf to Ctrl-C. */
    if (sigaction(SIGINT, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(SIGINT, &action, NULL);
    return &cli->run;
}
