// Hash-distributed A* (Kishimoto, Fukunaga and Botea 2009). Every state has one owner, which alone queues and
// expands it; children that belong elsewhere are mailed in batches.
//
// The threads work through one layer at a time: they expand only states whose priority is at most the bound,
// and the bound rises, to the least priority left, only when all are idle and no mail is under way. So the
// bound never passes the optimum, the first goal that is popped is optimal, and no thread wastes work above
// it.
//
// `pending` counts busy threads and undelivered mail. A sender counts mail before posting it, and an idle
// thread turns busy only by taking mail, whose count it inherits. So it reaches 0 once, when the layer is
// done.
#include "search/best_first.h"

#include "base/machine.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/stop.h"
#include "table/mailbox.h"

#include <omp.h>

enum { SPINS = 20000 };

struct owner {
  _Alignas(CACHE_LINE) struct best_first search;
  struct mail *spare;
  struct mail **outboxes; // by receiver. A letter is a bucket number and an item.
  _Alignas(CACHE_LINE) struct mailbox mailbox;
};

struct team {
  struct owner *owners;
  int count, bound;
  int spins;         // 0 where a spinning thread would take the core from a working one
  size_t mail_words; // in one batch
  atomic_int outcome;
  atomic_bool layer_closed;
  _Alignas(CACHE_LINE) atomic_long pending;
};

static void close_layer(struct team *team) {
  team->layer_closed = true;
  for (int i = 0; i < team->count; i++) mailbox_ring(&team->owners[i].mailbox);
}

// STATUS_NO_SOLUTION stands for "still searching". A goal overrides another thread's limit.
static void finish(struct team *team, enum status status) {
  if (status == STATUS_OK) team->outcome = status;
  atomic_compare_exchange_strong(&team->outcome, &(int){STATUS_NO_SOLUTION}, status);
  close_layer(team);
}

static void send(struct team *team, struct owner *self, int receiver) {
  team->pending++;
  mailbox_post(&team->owners[receiver].mailbox, self->outboxes[receiver]);
  self->outboxes[receiver] = NULL;
}

static void send_all(struct team *team, struct owner *self) {
  for (int receiver = 0; receiver < team->count; receiver++)
    if (self->outboxes[receiver]) send(team, self, receiver);
}

static struct mail *blank_mail(const struct team *team, struct owner *self) {
  struct mail *mail =
      self->spare ? self->spare : memory_alloc(sizeof *mail + team->mail_words * sizeof(uint64_t));
  self->spare = NULL;
  if (mail) mail->used = 0;
  return mail;
}

static bool mail_strangers(struct team *team, struct owner *self) {
  const struct best_first *search = &self->search;
  const struct children children = search->batch.children;
  const int own_number = (int)(self - team->owners), words = search->space->item_words;
  for (const uint16_t *child = search->strangers; child < search->strangers + search->stranger_count;
       child++) {
    int receiver = own_number + children.owner_steps[*child];
    receiver -= receiver >= team->count ? team->count : 0;
    if (!self->outboxes[receiver]) self->outboxes[receiver] = blank_mail(team, self);
    struct mail *mail = self->outboxes[receiver];
    if (!mail) return false;
    mail->words[mail->used] = best_first_bucket(search, children.estimates[*child]);
    for (int i = 0; i < words; i++) mail->words[mail->used + 1 + i] = children.items[*child * words + i];
    mail->used += 1 + words;
    if (mail->used + 1 + words > team->mail_words) send(team, self, receiver);
  }
  return true;
}

// Queues the mail that has come. An idle thread keeps one mail's count as its own.
static bool receive(struct team *team, struct owner *self, bool was_idle) {
  const int words = self->search.space->item_words;
  long batches = -(long)was_idle;
  bool queued = true;
  for (struct mail *mail = mailbox_take(&self->mailbox), *next; mail; mail = next, batches++) {
    for (uint32_t at = 0; queued && at < mail->used; at += 1 + words)
      queued = queue_push(&self->search.queue, (int)mail->words[at], mail->words + at + 1, 1);
    next = mail->next;
    if (self->spare) memory_free(self->spare);
    self->spare = mail;
  }
  if (batches) team->pending -= batches;
  return queued;
}

static enum status expand_batch(struct team *team, struct owner *self, int bucket) {
  enum status status = stop_requested() ? stop_status() : best_first_step(&self->search, bucket);
  if (status) return status;
  if (!mail_strangers(team, self)) return STATUS_MEMORY_LIMIT;
  if (progress_due())
    progress_show(PROGRESS_NO_BAR, "bound %d, about %.1f M expanded",
                  best_first_lower_bound(&self->search, team->bound),
                  (double)self->search.counts.expanded * team->count / 1e6);
  return STATUS_OK;
}

static void work_layer(struct team *team, struct owner *self) {
  bool idle = false;
  for (unsigned steps = 1; !team->layer_closed; steps++) {
    enum status status = receive(team, self, idle) ? STATUS_OK : STATUS_MEMORY_LIMIT;
    int bucket = queue_first(&self->search.queue);
    idle = queue_f(bucket) > team->bound;
    if (!status && !idle) status = expand_batch(team, self, bucket);
    if (status || self->search.found) return finish(team, status);
    // Part-filled mail goes out soon, since it may hold the states nearest to the goal.
    if (idle || steps % (4 * team->count) == 0) send_all(team, self);
    if (idle && --team->pending == 0) close_layer(team);
    if (idle) mailbox_wait(&self->mailbox, &team->layer_closed, team->spins);
  }
}

static enum status run(struct team *team) {
  while (team->outcome == STATUS_NO_SOLUTION) {
    int first = QUEUE_EMPTY;
    for (int i = 0; i < team->count; i++) {
      int bucket = queue_first(&team->owners[i].search.queue);
      first = MIN(first, bucket);
    }
    if (first == QUEUE_EMPTY) break;
    team->bound = queue_f(first);
    team->pending = team->count;
    team->layer_closed = false;
#pragma omp parallel num_threads(team->count)
    work_layer(team, &team->owners[omp_get_thread_num()]);
  }
  return team->outcome;
}

static bool prepare(struct team *team, const struct space *space, double weight) {
  bool ready = true;
  for (struct owner *owner = team->owners; owner < team->owners + team->count; owner++) {
    mailbox_create(&owner->mailbox);
    owner->outboxes = memory_array(team->count, sizeof(void *));
    ready = best_first_create(&owner->search, space, weight) && owner->outboxes && ready;
  }
  return ready && best_first_push_start(&team->owners[0].search);
}

static void trace(const struct team *team, const struct space *space) {
  struct table tables[MAX_THREADS];
  for (int i = 0; i < team->count; i++) tables[i] = team->owners[i].search.table;
  space->trace(space->context, &(struct visited){tables, team->count});
}

enum status hdastar(const struct space *space, double weight, struct search_report *report) {
  const int count = threads_count();
  struct team team = {.owners = pages_alloc(count * sizeof(struct owner)),
                      .count = count,
                      .spins = count <= omp_get_num_procs() ? SPINS : 0,
                      .mail_words = MAX(1024 / count, 32) - 2,
                      .outcome = STATUS_NO_SOLUTION};
  *report = (struct search_report){.lower_bound = space->start_estimate};
  if (!team.owners) return STATUS_MEMORY_LIMIT;
  enum status status = prepare(&team, space, weight) ? run(&team) : STATUS_MEMORY_LIMIT;
  // A stop may have cut another thread's table short while it grew.
  if (!status) status = stop_status();
  if (!status) trace(&team, space);
  report->lower_bound = best_first_lower_bound(&team.owners[0].search, team.bound);
  for (struct owner *owner = team.owners; owner < team.owners + count; owner++) {
    counts_add(&report->counts, owner->search.counts);
    for (int i = 0; owner->outboxes && i < count; i++) memory_free(owner->outboxes[i]);
    memory_free(owner->outboxes);
    memory_free(owner->spare);
    mailbox_destroy(&owner->mailbox);
    best_first_destroy(&owner->search);
  }
  pages_free(team.owners, count * sizeof(struct owner));
  return status;
}
