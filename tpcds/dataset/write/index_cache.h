/* Shares the date indexes among threads, a window of dates at a time, within a budget of memory. */
#pragma once

#include "tpcds/dataset/plan/file_range.h"

typedef struct Windows Windows;
typedef struct Window Window;

Windows *windows_new(const Tpcds *tpcds, int threads);
void windows_free(Windows *windows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Windows, windows_free)

/* Books a window for a piece of a date. Book all pieces first, in their order, and start them in that order. */
Window *windows_book(Windows *windows, const FileRange *range);

/* The first call builds the index, once enough earlier windows have been left. Fails only when interrupted. */
MUST_CHECK const TpcdsIndex *window_enter(Window *window, GError **error);

/* Follows each window_enter, even one that failed. The last booking frees the index. */
void window_leave(Window *window);
