// HTTP over libcurl's multi interface. Only `session_wait` ever waits; the host polls.
#pragma once

#include <curl/curl.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

// The connections of one client.
typedef struct {
  CURLM *multi;
  pid_t process; // after a fork the connections are the parent's, and are neither used nor closed
  int users;
} Session;

typedef struct {
  const char *method, *url;
  const char *headers; // each ends with a line break
  const char *body;    // or NULL
  size_t body_size;
  const char *username, *password, *ca_file; // or NULL
  const char *signature;                     // as for CURLOPT_AWS_SIGV4, or NULL; the user and password are its keys
  long connect_timeout;                      // in milliseconds
  bool gzip;
  bool direct; // whatever proxy the environment names
} Request;

typedef struct {
  Session *session;
  CURL *easy;
  struct curl_slist *headers;
  char *sent, *received;
  size_t received_size, received_capacity;
  int sendings; // libcurl sends again, unasked, if a connection that it reused dies without a reply
  bool done;
  CURLcode result;
  char error[CURL_ERROR_SIZE];
} Transfer;

Session *session_new(void); // NULL if memory is short
bool session_is_inherited(const Session *session);
void session_release(Session *session);

// Until a transfer can go on, or the time is up.
void session_wait(Session *session, int milliseconds);

// `transfer` is zeroed, and must stay where it is. False if memory is short. End it either way.
bool transfer_start(Transfer *transfer, Session *session, const Request *request);

// Moves all transfers of its session on. True once this one is done.
bool transfer_poll(Transfer *transfer);

void transfer_end(Transfer *transfer);
