# What the scripts that judge predictions share.

# Prints the named columns of a CSV table, without its header.
columns() {
    awk -F, -v names="$*" 'NR == 1 { for (i = 1; i <= NF; ++i) at[$i] = i; count = split(names, wanted, " "); next }
        { for (k = 1; k <= count; ++k) printf "%s%s", $at[wanted[k]], k < count ? " " : "\n" }'
}

# Each line of input has a measured time, its prediction, and the two ends of the prediction's interval.
summarise() {
    awk '{ error = $2 / $1 - 1; print error < 0 ? -error : error, ($3 <= $1 && $1 <= $4), $4 / $3 }' | sort -g |
        awk -v name="$1" '{ errors[NR] = $1; covered += $2; width += log($3) }
            END { printf "%s: %d points, median error %.1f%%, 90th percentile %.1f%%, covered %.0f%% at high/low %.1f\n", name, NR,
                  50 * (errors[int((NR + 1) / 2)] + errors[int(NR / 2) + 1]), 100 * errors[int(0.9 * NR + 0.5)], 100 * covered / NR, exp(width / NR) }'
}
