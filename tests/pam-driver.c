/* Drives real libpam as its hosts do, and prints what happens, a line an event.
 *
 *   pam-driver [OPTIONS] CONFDIR SERVICE USER      exits with the last PAM result
 *   pam-driver -y                                  times one yescrypt hash at libxcrypt's default cost
 *
 *   -a TEXT    answer a prompt; give one for each. The last is repeated. With none, prompts fail
 *   -t N       authenticate up to N times on one handle, as sudo does
 *   -n N       run N transactions, then report the threads and descriptors that they left
 *   -f         then fork, close and reuse every descriptor as a daemon would, and run one more
 *   -r UID, -e UID       take this real or effective uid first
 *   -H HOST, -U USER     set PAM_RHOST or PAM_RUSER
 *   -b         block SIGINT, as sudo does
 *   -m         drop messages and give no response array, as Phosh does
 *   -s         call pam_setcred and claim success at pam_end whatever happened, as swaylock does
 *   -S         as -s, without authenticating at all, as cron and a cached sudo do
 *   -w         let libpam wait after a failure, instead of printing the delay
 */
#define _GNU_SOURCE
#include <crypt.h>
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <security/pam_appl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_ANSWERS = 16, USAGE = 64, BROKEN = 100 };

static struct {
    const char *confdir, *service, *user, *host, *invoker, *answers[MAX_ANSWERS];
    int answer_count, answered, tries;
    bool drop_messages, claim_success, skip_authentication, wait;
} options = {.tries = 1};

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static int converse(int count, const struct pam_message **messages, struct pam_response **out, void *data) {
    if (data != &options || count < 1) errx(BROKEN, "the conversation got bad arguments");
    bool prompted = false;
    for (int i = 0; i < count; i++) {
        bool prompt = messages[i]->msg_style <= PAM_PROMPT_ECHO_ON;
        printf("%s: %s\n", prompt ? "prompt" : "message", messages[i]->msg);
        prompted |= prompt;
    }
    if (prompted && !options.answer_count) return PAM_CONV_ERR;
    *out = prompted || !options.drop_messages ? calloc((size_t)count, sizeof **out) : NULL;
    for (int i = 0; i < count; i++) {
        if (messages[i]->msg_style > PAM_PROMPT_ECHO_ON) continue;
        (*out)[i].resp = strdup(options.answers[options.answered]);
        if (options.answered + 1 < options.answer_count) options.answered++;
    }
    return PAM_SUCCESS;
}

static void print_delay(int status, unsigned microseconds, void *data) {
    if (data != &options) errx(BROKEN, "the delay callback got another's data");
    printf("delay: %d %u\n", status, microseconds);
}

static void check_callbacks(pam_handle_t *handle) {
    const void *delay, *item;
    pam_get_item(handle, PAM_FAIL_DELAY, &delay);
    pam_get_item(handle, PAM_CONV, &item);
    if (delay != (options.wait ? NULL : (void *)print_delay) || ((const struct pam_conv *)item)->conv != converse)
        errx(BROKEN, "a module left its own callback in place");
}

static int transaction(void) {
    const struct pam_conv conversation = {converse, &options};
    pam_handle_t *handle;
    double start = now_ms();
    int result = pam_start_confdir(options.service, options.user, &conversation, options.confdir, &handle);
    if (result != PAM_SUCCESS) errx(BROKEN, "pam_start: %d", result);
    if (!options.wait) pam_set_item(handle, PAM_FAIL_DELAY, (void *)print_delay);
    pam_set_item(handle, PAM_RHOST, options.host);
    pam_set_item(handle, PAM_RUSER, options.invoker);
    for (int i = 0; i < options.tries && !options.skip_authentication; i++) {
        result = pam_authenticate(handle, PAM_SILENT);
        printf("result: %d\n", result);
        check_callbacks(handle);
        if (result == PAM_SUCCESS) break;
    }
    if (options.claim_success) printf("setcred: %d\n", pam_setcred(handle, PAM_REFRESH_CRED));
    pam_end(handle, options.claim_success ? PAM_SUCCESS : result);
    printf("ms: %.3f\n", now_ms() - start);
    return result;
}

static int count_entries(const char *path) {
    DIR *folder = opendir(path);
    int count = 0;
    if (!folder) return 0;
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

static int in_a_fork(void) {
    int status;
    if (fork() == 0) {
        closefrom(3);
        for (int i = 0; i < 8; i++) open("/dev/null", O_RDWR);
        alarm(20);
        _exit(transaction());
    }
    wait(&status);
    return WIFEXITED(status) ? WEXITSTATUS(status) : BROKEN;
}

static int time_yescrypt(void) {
    const char *setting = crypt_gensalt("$y$", 0, NULL, 0);
    double start = now_ms();
    const char *hash = setting ? crypt("correct horse", setting) : NULL;
    if (!hash || hash[0] != '$') errx(BROKEN, "libcrypt has no yescrypt");
    printf("ms: %.3f\n", now_ms() - start);
    return 0;
}

int main(int argc, char **argv) {
    int transactions = 1, result = 0, option;
    uid_t real = (uid_t)-1, effective = (uid_t)-1;
    bool then_fork = false;
    sigset_t mask, mask_after;
    sigemptyset(&mask);
    setvbuf(stdout, NULL, _IOLBF, 0);
    while ((option = getopt(argc, argv, "a:t:n:fr:e:H:U:bmsSwy")) != -1) {
        switch (option) {
        case 'a': options.answers[options.answer_count++ % MAX_ANSWERS] = optarg; break;
        case 't': options.tries = atoi(optarg); break;
        case 'n': transactions = atoi(optarg); break;
        case 'f': then_fork = true; break;
        case 'r': real = (uid_t)atoi(optarg); break;
        case 'e': effective = (uid_t)atoi(optarg); break;
        case 'H': options.host = optarg; break;
        case 'U': options.invoker = optarg; break;
        case 'b': sigaddset(&mask, SIGINT); break;
        case 'm': options.drop_messages = true; break;
        case 'S': options.skip_authentication = options.claim_success = true; break;
        case 's': options.claim_success = true; break;
        case 'w': options.wait = true; break;
        case 'y': return time_yescrypt();
        default: return USAGE;
        }
    }
    if (argc - optind != 3 || options.answer_count > MAX_ANSWERS) errx(USAGE, "see the top of pam-driver.c");
    options.confdir = argv[optind], options.service = argv[optind + 1], options.user = argv[optind + 2];
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (setresuid(real, effective, (uid_t)-1)) err(USAGE, "setresuid");

    int threads = count_entries("/proc/self/task"), descriptors = count_entries("/proc/self/fd");
    for (int i = 0; i < transactions; i++) result = transaction();
    printf("left: %d threads, %d descriptors\n", count_entries("/proc/self/task") - threads,
           count_entries("/proc/self/fd") - descriptors);
    sigprocmask(SIG_SETMASK, NULL, &mask_after);
    if (sigismember(&mask, SIGINT) != sigismember(&mask_after, SIGINT)) errx(BROKEN, "the signal mask changed");
    return then_fork ? in_a_fork() : result;
}
