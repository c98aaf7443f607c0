#!/usr/bin/env bats
# mpiacct html, in a browser. The synthetic jobs' figures follow from tests/support/synthetic.h.

load lib/common
load lib/output
load lib/browser
load lib/daemon
load lib/page

HOSTILE=$'</script><img src=x onerror="document.title=1"><!--{{data}}\'&amp;\n\e[2J\xff\xe2\x80\xa8=1+1'

setup_file() {
    export DB=$BATS_FILE_TMPDIR/jobs.db
    local noon
    noon=$(date -d '2025-03-01 12:00' +%s)
    "$TOOLS/synthesize" "$DB" job=1 nodes=4 ranks_per_node=16 "start=$noon"
    "$TOOLS/synthesize" "$DB" job=2 nodes=100 ranks_per_node=100 "start=$((noon + 2 * 86400))" account=climate
    make_pages "$BATS_FILE_TMPDIR"
    browser_start "$BATS_FILE_TMPDIR"
}

teardown_file() {
    browser_stop
}

setup() {
    use_own_database
    cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
    daemon_stop
    site_stop
}

# open_page ARG...: makes page.html with these arguments, and shows it.
open_page() {
    mpiacct html --output page.html "$@"
    need_browser
    visit page.html
}

assert_page_was_quiet() {
    assert_equal "$(browser_log browser)" ''
    assert_equal "$(requests)" "file://$(realpath page.html)"
    assert_equal "$(evaluate 'document.querySelector("main").innerHTML.match(/.{0,80}(NaN|undefined|null|Infinity)/)')" ''
}

# The rows of the first table of communicators, or some of their cells.
comm_rows() {
    text_of '#comms tr.opens' | cut -d '|' -f "$1" | xargs
}

@test "a real job's page begins with its finding, and has its figures" {
    monitor openmpi 4 known_answer
    open_page
    assert_equal "$(text_of h2 | head -8 | paste -sd '|')" \
        'Allocation|Findings|Call sites|Traffic|Communicators|Operations and sizes|Time per rank|Timeline'
    assert_contains "$(text_of '.finding h3')" 'Straggler: rank 2'
    assert_contains "$(text_of '.finding dl')" '|Where|known_answer.c:'
    assert_lacks "$(text_of '.finding dl')" 'Seen at'
    assert_contains "$(text_of .tile)" 'Point-to-point|3.8 MiB|in 500 messages'
    hover canvas 0.87 0.12
    assert_contains "$(text_of '#tooltip')" '|Bytes|9.8 KiB (10,000 B)|Messages|100|Mean size|100 B'
    hover canvas 0.12 0.87
    assert_contains "$(text_of '#tooltip')" 'Nothing recorded'
    hover '#ranks svg' 0.65 0.5
    assert_contains "$(text_of '#tooltip')" 'Rank 2 ('
    assert_page_was_quiet
}

@test "communicators sort by a click, and open into their operations and sizes" {
    open_page --db "$DB" -j 1
    assert_equal "$(comm_rows 1)" 'halo MPI_COMM_WORLD row row'
    click '#comms th' Collective
    assert_equal "$(comm_rows 1,8)" 'row|1000 MiB row|1000 MiB MPI_COMM_WORLD|504 KiB halo|0 B'
    click '#comms th' Collective
    assert_equal "$(comm_rows 1)" 'halo MPI_COMM_WORLD row row'
    click '#comms tr.opens' halo
    assert_contains "$(text_of '.detail tr')" 'MPI_Isend|256,000|15.6 GiB|0 B|~'
    hover '.detail svg' 0.57 0.5
    assert_equal "$(text_of '#tooltip')" '64 KiB to under 128 KiB|MPI_Isend|256,000'
    click '#comms tr.opens' halo
    assert_equal "$(text_of .detail)" ''
    assert_page_was_quiet
}

@test "the heat map answers the pointer and the keys, by rank and by node" {
    open_page --db "$DB" -j 1
    # The middle of row 8 and column 16, of 64.
    hover canvas 0.2578 0.1328
    assert_equal "$(text_of '#tooltip')" \
        'From rank 8 (n1) to rank 16 (n2)|Bytes|62.5 MiB (65,536,000 B)|Messages|1,000|Mean size|64 KiB'
    click button 'By node'
    # Eight ranks reach the next node at a distance of 8, and one at a distance of 1.
    click canvas '' 0.37 0.12
    press '\uE015' '\uE014'
    assert_contains "$(text_of '#tooltip')" 'From n2 to n3|Bytes|562.5 MiB (589,824,000 B)|Messages|9,000'
    assert_page_was_quiet
}

@test "the page follows the system's theme, and its button changes it" {
    # The colour of the cell from rank 0 to rank 1.
    local corner='((copy) => (copy.drawImage(document.querySelector("canvas"), 0, 0),
        copy.getImageData(12, 4, 1, 1).data.join()))(new OffscreenCanvas(16, 16).getContext("2d"))'
    open_page --db "$DB" -j 1
    assert_equal "$(evaluate "$corner")" '68,1,84,255'
    visit page.html dark
    assert_equal "$(evaluate "$corner")" '253,231,37,255'
    assert_equal "$(evaluate 'getComputedStyle(document.body).backgroundColor')" 'rgb(15, 19, 26)'
    click '#theme'
    assert_equal "$(evaluate "$corner")" '68,1,84,255'
    assert_page_was_quiet
}

@test "the page of 10,000 ranks is under 3 MB, and zooms down to single ranks" {
    mpiacct html --db "$DB" -j 2 >page.html
    (($(stat -c %s page.html) < 3000000))
    need_browser
    visit page.html
    # 128 ranks have 2 * (127 + 120 + 64) links among them.
    hover canvas 0.005 0.005
    assert_contains "$(text_of '#tooltip')" "From ranks 0–127 to ranks 0–127|Bytes|38 GiB (40,763,392,000 B)"
    for _ in 1 2 3 4; do click canvas '' 0.005 0.005; done
    press '\uE014'
    assert_contains "$(text_of '#tooltip')" 'From rank 0 (n1) to rank 1 (n1)|Bytes|62.5 MiB'
    click '#comms tr.opens' '312 communicators'
    assert_contains "$(text_of '.detail .controls')" '12 of 312'
    assert_page_was_quiet
}

@test "hostile names stay text in both pages, and none of their markup is written" {
    "$TOOLS/synthesize" hostile.db nodes=2 ranks_per_node=4 "name=$HOSTILE" "halo_name=$HOSTILE" \
        "app=$HOSTILE" "user=$HOSTILE" "account=$HOSTILE" "partition=$HOSTILE"
    local subject
    for subject in --jobs=100 --site; do
        mpiacct html --db hostile.db "$subject" >page.html
        assert_same "$(tr -cd '<' <page.html)" "$(mpiacct html --db "$DB" -j 1 | tr -cd '<')"
        assert_ascii "$(grep 'id="data"' page.html)"
    done
    for subject in --jobs=100 --site; do
        open_page --db hostile.db "$subject"
        assert_contains "$(text_of td)" "${HOSTILE%%$'\n'*} ?[2J?"
        assert_equal "$(evaluate '[document.images.length, document.scripts.length].join()')" 0,2
        assert_page_was_quiet
    done
}

@test "the site's page has its sums, by day and by key" {
    open_page --db "$DB" --site
    assert_equal "$(text_of h1)" 'MPI usage 2025-03-01 to 2025-03-03'
    # 104 nodes for ten minutes.
    assert_contains "$(text_of .tile)" 'Node-hours|17.3|'
    assert_equal "$(text_of '#usage tbody tr' | cut -d '|' -f 1-3 | xargs)" 'climate|1|16.7 physics|1|0.667'
    hover '#history svg' 0.2 0.5
    assert_contains "$(text_of '#tooltip')" '2025-03-01|'
    assert_page_was_quiet
    open_page --db "$DB" --site -E 2025-03-02 -A physics
    assert_contains "$(text_of header)" '2025-03-01 to 2025-03-01|Only accounts|physics'
    assert_page_was_quiet
}

@test "what an import does not know is not shown as zero" {
    printf 'E\t0\t1\t2048 bytes\t2 msgs sent\nE\t1\t0\t1024 bytes\t1 msgs sent\n' >old.prof
    mpiacct import old.prof
    open_page
    assert_equal "$(text_of '.tile .value' | xargs)" '– 2 3 KiB – –'
    assert_equal "$(text_of '#ranks, #timeline')" ''
    assert_page_was_quiet
}

@test "a job without MPI gets a page that says so" {
    mpiacct run -- true
    open_page
    assert_contains "$(text_of .note)" 'There is no MPI data: '
    assert_page_was_quiet
}

@test "pages, the timeline and placement are the same through the daemon" {
    site_start
    mkdir -m 700 "$(dirname "$SITE_DB")"
    "$TOOLS/synthesize" "$SITE_DB" nodes=3 ranks_per_node=8
    daemon_start
    local command
    # The pages say when they were made.
    export SLURM_TIME_FORMAT=%%
    for command in 'html -j 100' 'html --site' 'timeline -j 100 -P' 'placement -j 100'; do
        # shellcheck disable=SC2086
        mpiacct $command >"$SITE/remote" 2>&1
        # shellcheck disable=SC2086
        mpiacct $command --db "$SITE_DB" >"$SITE/direct" 2>&1
        test -s "$SITE/remote"
        cmp "$SITE/remote" "$SITE/direct"
    done
    assert_contains "$(mpiacct html -j 100)" '"label":"job 100"'
}

@test "mistakes get a message and no page, and a closed pipe no complaint" {
    run -3 mpiacct html --db "$DB" -j 99 --output page.html
    [[ ! -e page.html ]]
    for filter in jobs group nnodes ncpus timelimit-min constraints wckeys associations; do
        run -2 mpiacct html --db "$DB" "--$filter=1" --site
        assert_contains "$output" "--site takes no --$filter"
    done
    run -1 mpiacct html --db "$DB" -j 1 --output missing/page.html
    assert_contains "$output" 'cannot write missing/page.html: No such file'
    assert_equal "$({ mpiacct html --db "$DB" -j 2 | head -1; } 2>&1)" '<!DOCTYPE html>'
}

@test "a killed job's page has its regions and unfinished calls, also through the daemon" {
    run ! monitor openmpi 2 regions killed
    open_page
    assert_equal "$(text_of '#regions tbody tr' | cut -d '|' -f 1-3,6 | xargs)" 'main|2|2|10 last|2|2|8'
    assert_equal "$(text_of '#held tbody tr' | cut -d '|' -f 1,3,5-7)" '1|MPI_Sendrecv|0|0,5|MPI_COMM_WORLD'
    assert_page_was_quiet

    site_start
    mkdir -m 700 "$(dirname "$SITE_DB")"
    mpiacct admin backup --db "$XDG_DATA_HOME/mpiacct/mpiacct.db" "$SITE_DB"
    daemon_start
    export XDG_DATA_HOME=$PWD/empty
    assert_equal "$(mpiacct regions -j L1 -nP -o Region,P2PMsgs 2>/dev/null | xargs)" 'main|10 last|8'
    assert_equal "$(mpiacct ranks -j L1 -nP -o WaitsFor,LastTag | xargs)" '| 0|0,5'
}

@test "the page lists the call sites that the command does" {
    monitor openmpi 2 waits-c >/dev/null
    open_page -j last
    assert_equal "$(text_of '#sites tbody tr' | cut -d '|' -f 1-4 | head -n 3)" \
        "$(mpiacct callsites -n -P -o Op,Function,File,Line --top=3)"
    assert_page_was_quiet
}

@test "a PDF has all that is on screen, in light colours" {
    need_browser
    pages_print_whole_and_light "$BATS_FILE_TMPDIR"
}

@test "every chart fits 390 pixels, and answers the keys and a finger" {
    need_browser
    pages_fit_a_phone "$BATS_FILE_TMPDIR"
    assert_equal "$(browser_log browser)" ''
}

@test "each of 12 runs can be chosen, and a note says what is cut from 30" {
    "$TOOLS/synthesize" runs.db job=1 nodes=1 ranks_per_node=4 steps=12
    "$TOOLS/synthesize" runs.db job=2 nodes=1 ranks_per_node=4 steps=30
    open_page --db runs.db -j 1
    assert_equal "$(evaluate '[...document.querySelectorAll("#traffic option")].map((one) => one.text).join("\n")')" \
        "$(for run in {1..12}; do echo "Run $run: 1.$((run - 1)) stencil"; done)"
    assert_equal "$(text_of .cut)" ''
    open_page --db runs.db -j 2
    assert_contains "$(text_of '#traffic .cut')" 'holds 24 of 30 MPI runs'
    assert_contains "$(text_of '#ranks .cut')" 'holds 24 of 30 MPI runs'
    assert_page_was_quiet
}

@test "a site of 13 months shows the latest, and the findings that the command does" {
    need_browser
    visit "$BATS_FILE_TMPDIR/site.html"
    assert_contains "$(evaluate 'document.querySelector("#history svg").textContent')" 2026-01
    click '#usage .choice button' Month
    assert_equal "$(text_of '#usage tbody td:first-child' | sed -n '1p; $p' | xargs)" '2026-01 2025-02'
    assert_contains "$(text_of '#usage .controls')" '12 of 13'
    assert_same "$(text_of '#causes .table:first-of-type tbody tr' | cut -d '|' -f 1,2)" \
        "$(mpiacct findings --db "$BATS_FILE_TMPDIR/pages.db" -a -S 2025-01-01 --by=kind -nP -o Kind,Jobs)"
    click '#causes .opens button'
    assert_equal "$(text_of '#causes .finding dt' | xargs)" 'Evidence Try'
}

@test "the site has one share in MPI, also where its jobs differ in ranks for each node" {
    # 8 ranks are in MPI for 100 of 400 s, and 2 for 300: 1,400 of 4,000 s. By nodes it would be half.
    "$TOOLS/timed_jobs" site.db job=1 nodes=1 ranks_per_node=8 length=400 work=300
    "$TOOLS/timed_jobs" site.db job=2 nodes=1 ranks_per_node=2 length=400 work=100
    open_page --db site.db --site
    assert_contains "$(text_of .tile)" 'Time in MPI|35.0%|'
    assert_equal "$(text_of '#usage tbody tr' | cut -d '|' -f 5)" 35.0%
    assert_equal "$(text_of '.shares-key .value' | xargs)" '65% 0% 35%'
    assert_lacks "$(text_of .tile)" 50.0%
}

# assert_heavy_pair_stands_out JOB FROM TO
assert_heavy_pair_stands_out() {
    open_page --db uneven.db -j "$1"
    assert_equal "$(text_of '.pairs tbody tr' | head -1)" "$2|$3|1.2 GiB|1,000"
    assert_same "$(evaluate '[...document.querySelectorAll(".pairs td.bar")].map((one) => one.title.replace(/.*\(|\D/g, "")).join("\n")')" \
        "$(mpiacct peers --db uneven.db -j "$1" -nP -o Bytes --sort=-Bytes --top=10)"
    # The one ring is around the only cell of the darkest colour.
    assert_equal "$(evaluate '((canvas, rings) => {
        const [map, ring] = [canvas, rings[0]].map((one) => one.getBoundingClientRect());
        const copy = new OffscreenCanvas(canvas.width, canvas.width).getContext("2d", { willReadFrequently: true });
        copy.drawImage(canvas, 0, 0);
        const darkest = new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.width).data.buffer)
            .filter((pixel) => pixel === 0xff540144).length;
        const middle = copy.getImageData(ring.x + ring.width / 2 - map.x, ring.y + ring.height / 2 - map.y, 1, 1);
        return [rings.length, darkest < 100, ...middle.data].join();
    })(document.querySelector("canvas"), document.querySelectorAll(".ring"))')" 1,true,68,1,84,255
    for _ in 1 2 3 4; do evaluate '[...document.querySelectorAll("button")].find((one) => one.textContent === "Zoom in").click()'; done
    assert_equal "$(text_of '.pairs tbody tr' | head -1)" "$2|$3|1.2 GiB|1,000"
    assert_page_was_quiet
}

@test "one heavy pair comes first and darkest, among 10,000 ranks and where all send to all" {
    "$TOOLS/synthesize" uneven.db job=1 nodes=100 ranks_per_node=100 uneven=1
    "$TOOLS/synthesize" uneven.db job=2 nodes=4 ranks_per_node=75 uneven=1 dense=1
    assert_heavy_pair_stands_out 1 3333 6666
    assert_heavy_pair_stands_out 2 100 200
}

@test "a rounded count is exact under the pointer" {
    open_page --db "$DB" -j 2
    # 10,000 ranks send to 6 others, 1,000 times.
    assert_contains "$(text_of .tile)" 'in 60,000,000 messages'
    assert_equal "$(evaluate '[...document.querySelectorAll("#comms td")].find((one) => one.textContent === "60M").title')" 60,000,000
    assert_equal "$(evaluate '[...document.querySelectorAll("td, dd span")]
        .filter((one) => /^~?[\d.]+[MGT]$/.test(one.textContent) && !/^~?[\d,]+$/.test(one.title)).length + " lack it"')" '0 lack it'
    click '#comms .opens button' halo
    hover '.detail svg' 0.57 0.5
    assert_equal "$(text_of '#tooltip')" '64 KiB to under 128 KiB|MPI_Isend|60,000,000'
}

@test "a network test whose tail alone is hit hard has one verdict, and no charts of MPI" {
    # Under load the means stay as they are, and the latency's tail goes from 3 to 9 usec.
    sed -e '24s/6\.0\(.*\)30\.0/1.5\1 9.0/; 26s/2500\.0\(.*\)   0\.0/5000.0\14000.0/; 28s/36\.0\(.*\)70\.0/12.0\114.0/' \
        -e '38s/4\.0X\(.*\)10\.0X/1.0X\1 3.0X/; 40s/2\.0X\(.*\)infX/1.0X\11.0X/; 42s/3\.0X\(.*\)5\.0X/1.0X\11.0X/' \
        "$ROOT/tests/data/import/gpcnet/network_load_test.txt" >tail.txt
    mpiacct import tail.txt
    assert_equal "$(mpiacct show -nP -o Kind)" congestion
    open_page
    assert_equal "$(text_of h2 | paste -sd '|')" 'Findings|Network test'
    assert_contains "$(text_of .finding)" 'Other traffic slows this network down'
    assert_contains "$(text_of .finding)" 'In the slow tail the impact is high'
    assert_page_was_quiet

    mpiacct run -- mpirun.openmpi -n 2 mpiacct-nettest --node-per-rank --time 100 \
        --tests ring-latency --rings 1 --iterations 2 >/dev/null
    open_page
    assert_equal "$(text_of h2 | grep -vxE 'Devices|Findings|Registration cache')" 'Network test'
}

@test "the pages have what leaves each switch, and the job beside" {
    local noon
    noon=$(date -d '2025-03-01 12:00' +%s)
    "$TOOLS/synthesize" fabric.db job=1 jobs=2 nodes=64 ranks_per_node=1 evidence=1 "start=$noon"
    open_page --db fabric.db -j 1
    # At either border of a leaf, 1 + 8 ranks send 1,000 messages of 64 KiB to the other.
    assert_equal "$(text_of '#switches .stack:last-child tbody tr')" $'leaf0|leaf1|1.1 GiB|18,000\nleaf1|leaf0|1.1 GiB|18,000'
    # Of 32 * 4 links, the other 110 stay.
    assert_equal "$(text_of '#switches tbody tr' | head -1)" 'leaf0|1.1 GiB|1.1 GiB|6.7 GiB'
    assert_equal "$(text_of '#neighbours tbody tr' | cut -d '|' -f 1,4,5 | sort | xargs)" '2.0|leaf0|600 s 2.0|leaf1|600 s'
    assert_page_was_quiet
    open_page --db fabric.db --site
    assert_same "$(text_of '#switches tbody tr' | cut -d '|' -f 1-5)" \
        "$(mpiacct site --db fabric.db --by switch -nP -o Switch,Parent,Users,Runs,Spanning)"
    assert_page_was_quiet
    open_page --db "$BATS_FILE_TMPDIR/pages.db" -j 1
    assert_equal "$(text_of '#switches tbody tr, #neighbours' | cut -d '|' -f 1-3)" 'leaf0|0 B|0 B'
}
