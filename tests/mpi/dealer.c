#include "mpi/dealer.h"
#include "tests/support/support.h"

Test(dealer, ranks_of_any_speed_get_every_piece_once) {
    enum { MOST_RANKS = 9, MOST_PIECES = 500 };
    for (uint64_t seed = 0; seed < 200; seed++) {
        const int32_t ranks = 1 + (int32_t)(gully_random(seed, 0) % MOST_RANKS);
        const int64_t pieces = (int64_t)(gully_random(seed, 1) % MOST_PIECES);
        Stretch stretches[MOST_RANKS];
        int32_t dealt[MOST_PIECES] = {0};
        dealer_start(stretches, ranks, pieces);
        for (uint64_t turn = 2;; turn++) {
            /* Low ranks ask more often, and in odd seeds the last never does. */
            const uint64_t draw = gully_random(seed, turn);
            const int32_t askers = gully_maxi(ranks - (int32_t)(seed % 2), 1);
            const int32_t rank =
                gully_mini((int32_t)(draw % askers), (int32_t)((draw >> 32) % askers));
            const Stretch batch = dealer_deal(stretches, ranks, rank, 1 + rank);
            cr_assert_leq(stretch_length(batch), 1 + rank);
            if (stretch_length(batch) == 0) break;
            for (int64_t piece = batch.next; piece < batch.end; piece++) dealt[piece]++;
        }
        for (int64_t piece = 0; piece < pieces; piece++) cr_assert_eq(dealt[piece], 1);
    }
}
