#include "http/transfer.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { SMALLEST_COMPRESSED = 16 << 10, LARGEST_REPLY = 1 << 30, GZIP_WINDOW = 15 + 16, GZIP_MEMORY = 8 };

Session *session_new(void) {
  Session *session = malloc(sizeof *session);
  if (!session) return NULL;
  *session = (Session){curl_multi_init(), getpid(), 1};
  if (session->multi) return session;
  free(session);
  return NULL;
}

bool session_is_inherited(const Session *session) {
  return session->process != getpid();
}

void session_release(Session *session) {
  if (!session || --session->users) return;
  if (!session_is_inherited(session)) curl_multi_cleanup(session->multi);
  free(session);
}

void session_wait(Session *session, int milliseconds) {
  curl_multi_poll(session->multi, NULL, 0, milliseconds, NULL);
}

static size_t receive(char *bytes, size_t one, size_t size, void *context) {
  Transfer *transfer = context;
  size_t needed = transfer->received_size + one * size;
  if (needed > LARGEST_REPLY) return 0;
  if (needed > transfer->received_capacity) {
    char *grown = realloc(transfer->received, 2 * needed);
    if (!grown) return 0;
    transfer->received = grown;
    transfer->received_capacity = 2 * needed;
  }
  if (size) memcpy(transfer->received + transfer->received_size, bytes, size);
  transfer->received_size = needed;
  return size;
}

static int keep_from_children(void *context, curl_socket_t socket, curlsocktype purpose) {
  (void)context, (void)purpose;
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  return CURL_SOCKOPT_OK;
}

static int count_sending(void *transfer, char *remote, char *local, int remote_port, int local_port) {
  (void)remote, (void)local, (void)remote_port, (void)local_port;
  ((Transfer *)transfer)->sendings++;
  return CURL_PREREQFUNC_OK;
}

static bool add_header(Transfer *transfer, const char *line, size_t size) {
  char *copy = strndup(line, size);
  struct curl_slist *headers = copy ? curl_slist_append(transfer->headers, copy) : NULL;
  free(copy);
  if (headers) transfer->headers = headers;
  return headers;
}

// Returns the size of `transfer->sent`, or 0.
static size_t compress_body(Transfer *transfer, const Request *request) {
  z_stream stream = {.next_in = (Bytef *)request->body, .avail_in = (uInt)request->body_size};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, GZIP_MEMORY, Z_DEFAULT_STRATEGY) != Z_OK) return 0;
  stream.avail_out = (uInt)deflateBound(&stream, request->body_size);
  transfer->sent = malloc(stream.avail_out);
  stream.next_out = (Bytef *)transfer->sent;
  bool is_whole = transfer->sent && deflate(&stream, Z_FINISH) == Z_STREAM_END;
  deflateEnd(&stream);
  return is_whole ? stream.total_out : 0;
}

static bool set_body(Transfer *transfer, const Request *request) {
  static const char encoding[] = "Content-Encoding: gzip";
  if (!request->gzip || request->body_size < SMALLEST_COMPRESSED)
    return !curl_easy_setopt(transfer->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_size) &&
           !curl_easy_setopt(transfer->easy, CURLOPT_COPYPOSTFIELDS, request->body);
  size_t size = compress_body(transfer, request);
  curl_easy_setopt(transfer->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)size);
  curl_easy_setopt(transfer->easy, CURLOPT_POSTFIELDS, transfer->sent);
  return size && add_header(transfer, encoding, strlen(encoding));
}

static void set_options(Transfer *transfer, const Request *request) {
  CURL *easy = transfer->easy;
  curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
  curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->error);
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
  curl_easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, keep_from_children);
  curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, count_sending);
  curl_easy_setopt(easy, CURLOPT_PREREQDATA, transfer);
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(easy, CURLOPT_URL, request->url);
  curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->headers);
  curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, request->connect_timeout);
  if (request->gzip) curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "gzip");
  if (request->direct) curl_easy_setopt(easy, CURLOPT_PROXY, "");
  if (request->username) curl_easy_setopt(easy, CURLOPT_USERNAME, request->username);
  if (request->password) curl_easy_setopt(easy, CURLOPT_PASSWORD, request->password);
  if (request->signature) curl_easy_setopt(easy, CURLOPT_AWS_SIGV4, request->signature);
  if (request->ca_file) curl_easy_setopt(easy, CURLOPT_CAINFO, request->ca_file);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
  curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L); // or giving up would wait for a slow name lookup
#endif
}

bool transfer_start(Transfer *transfer, Session *session, const Request *request) {
  transfer->session = session;
  session->users++;
  transfer->easy = curl_easy_init();
  if (!transfer->easy || (request->body && !set_body(transfer, request))) return false;
  for (const char *line = request->headers, *end; (end = strchr(line, '\n')); line = end + 1)
    if (!add_header(transfer, line, (size_t)(end - line))) return false;
  set_options(transfer, request);
  return curl_multi_add_handle(session->multi, transfer->easy) == CURLM_OK;
}

bool transfer_poll(Transfer *transfer) {
  int count;
  if (transfer->done) return true;
  if (curl_multi_perform(transfer->session->multi, &count) != CURLM_OK) {
    transfer->result = CURLE_OUT_OF_MEMORY;
    return transfer->done = true;
  }
  for (CURLMsg *message; (message = curl_multi_info_read(transfer->session->multi, &count));) {
    Transfer *finished;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &finished);
    finished->done = true;
    finished->result = message->data.result;
  }
  return transfer->done;
}

void transfer_end(Transfer *transfer) {
  if (transfer->easy && !session_is_inherited(transfer->session)) {
    curl_multi_remove_handle(transfer->session->multi, transfer->easy);
    curl_easy_cleanup(transfer->easy);
  }
  curl_slist_free_all(transfer->headers);
  free(transfer->sent);
  free(transfer->received);
  session_release(transfer->session);
  *transfer = (Transfer){0};
}
