// The online phase of ML-DSA-44 signing, behind an AXI4-Lite bus and two AXI4-Streams.
// docs/hardware.md has the registers and the packets.
module wattle_engine #(
    parameter ROUNDS = 1,       // of Keccak in each cycle: 1, 2, 3, 4 or 6
    parameter LANES = 1,        // attempts that are hashed together: 1 to 8
    parameter DRAWS = 1,        // bytes that the sampler takes in each cycle: 1 to 12
    parameter WIDTH = 1,        // columns of all the products in each cycle: 1 to 8
    parameter WAVES = 32,       // the queue holds WAVES * LANES attempts: 8 to 255, in 2 waves or more
    parameter STREAM_BYTES = 4  // 4 to 64, a power of two, and at most 8 * WIDTH rounded up to one
) (
    input                       aclk,
    input                       aresetn,  // synchronous; it zeroises
    input  [              16:0] awaddr,
    input                       awvalid,
    output                      awready,
    input  [              31:0] wdata,
    input  [               3:0] wstrb,
    input                       wvalid,
    output                      wready,
    output [               1:0] bresp,
    output                      bvalid,
    input                       bready,
    input  [              16:0] araddr,
    input                       arvalid,
    output                      arready,
    output [              31:0] rdata,
    output [               1:0] rresp,
    output                      rvalid,
    input                       rready,
    input  [8*STREAM_BYTES-1:0] message_tdata,
    input  [  STREAM_BYTES-1:0] message_tkeep,
    input                       message_tlast,
    input                       message_tuser,  // the packet is mu
    input                       message_tvalid,
    output                      message_tready,
    output [8*STREAM_BYTES-1:0] signature_tdata,
    output [  STREAM_BYTES-1:0] signature_tkeep,
    output                      signature_tlast,
    output                      signature_tvalid,
    input                       signature_tready,
    output                      irq  // a signature is ready
);
  localparam CELLS = 4 * WIDTH;
  localparam [31:0] CAPACITY = WAVES * LANES;
  localparam [STREAM_BYTES-1:0] ALL_BYTES = ~0, LAST_BYTES = ~(ALL_BYTES << 2419 % STREAM_BYTES + 1);

  // A request: mu unless it is given, then wave after wave until one has a signature or none is left.
  wire commands_message, commands_mu, streams_message, streams_mu, clear, zeroise, owes;
  wire accepted, all_rejected, takes_last, erasing;
  wire [7:0] level;
  reg working, wants_wave, ready, wiping_key, wiping_response;
  reg [15:0] cycles;

  wire sign_message = (commands_message || streams_message) && !zeroise;
  wire sign_mu = (commands_mu || streams_mu) && !zeroise;
  wire signing = working || sign_message || sign_mu;
  wire idle = !working || zeroise;
  wire spend = wants_wave && level >= LANES[7:0] && !zeroise;
  wire ran_empty = wants_wave && !spend;
  // A packet that has begun must end. Its signature has passed every test, and is no secret.
  wire streaming = ready && owes;

  always @(posedge aclk) begin
    wants_wave <= sign_message || sign_mu || all_rejected;
    working <= signing && !accepted && !ran_empty;
    ready <= accepted || (ready && !takes_last && (streaming || !clear));
    // From the edge that takes the command, or the request's last beat.
    if (signing) cycles <= working ? cycles + 1 : {15'd0, !streams_message};
    // A rejected response goes with its attempt; an accepted one has replaced all before it.
    wiping_key <= wiping_key && erasing;
    wiping_response <= ran_empty || (wiping_response && erasing);
    if (zeroise) begin
      {working, wants_wave, cycles} <= 0;
      {ready, wiping_key, wiping_response} <= {streaming && !takes_last, 1'b1, !streaming};
    end
  end

  assign irq = ready;
  assign rresp = 0;

  wire write, write_waits, read, read_waits;
  wire [16:0] write_at, read_at;
  wire [3:0] strobes;
  wire [31:0] write_data, read_data;

  wattle_axi_lite bus (
      .aclk(aclk), .aresetn(aresetn), .awaddr(awaddr), .awvalid(awvalid), .awready(awready),
      .wdata(wdata), .wstrb(wstrb), .wvalid(wvalid), .wready(wready), .bresp(bresp), .bvalid(bvalid),
      .bready(bready), .araddr(araddr), .arvalid(arvalid), .arready(arready), .rdata(rdata),
      .rvalid(rvalid), .rready(rready), .write(write), .write_at(write_at), .write_data(write_data),
      .strobes(strobes), .write_waits(write_waits || zeroise), .read(read), .read_at(read_at),
      .read_waits(read_waits || zeroise), .read_data(read_data));

  wire takes_requests, receiving, beat_put, packet_refused, loader_begun;
  wire [4:0] beat_at;
  wire [6:0] packet_len;

  wattle_requests #(.BYTES(STREAM_BYTES)) requests (
      .clk(aclk), .reset(!aresetn), .abandon(clear || zeroise),
      .in_turn(takes_requests && !loader_begun), .tkeep(message_tkeep), .tlast(message_tlast),
      .tuser(message_tuser), .tvalid(message_tvalid), .tready(message_tready), .receiving(receiving),
      .put(beat_put), .beat(beat_at), .sign_message(streams_message), .sign_mu(streams_mu),
      .refused(packet_refused), .len(packet_len), .owes(owes),
      .answers(signature_tvalid && signature_tready && signature_tlast));

  wire keyed, key_put, attempt_put, loader_ready, loader_draining;
  wire beat_valid, beat_is_last, beat_read, mu_done;
  wire [8*STREAM_BYTES-1:0] beat;
  wire [575:0] message;
  wire [511:0] mu, tr;

  wattle_registers #(
      .CONFIGURATION({WIDTH[3:0], DRAWS[3:0], ROUNDS[7:0], CAPACITY[7:0], LANES[7:0]}),
      .BYTES(STREAM_BYTES)
  ) registers (
      .clk(aclk), .reset(!aresetn), .write(write), .write_at(write_at), .strobes(strobes),
      .write_data(write_data), .write_waits(write_waits), .read(read), .read_at(read_at),
      .read_data(read_data), .read_waits(read_waits),
      .signing(working || streams_message || streams_mu),
      .busy(working || erasing || wiping_key || receiving || owes), .keyed(keyed),
      .ready(ready), .streams(owes), .level(level), .ran_empty(ran_empty), .cycles(cycles),
      .loader_ready(loader_ready), .loader_draining(loader_draining), .key_put(key_put),
      .attempt_put(attempt_put), .beat_valid(beat_valid), .beat(beat), .beat_is_last(beat_is_last),
      .beat_read(beat_read), .sign_message(commands_message), .sign_mu(commands_mu), .clear(clear),
      .zeroise(zeroise), .takes_requests(takes_requests), .beat_put(beat_put), .beat_at(beat_at),
      .given_beat(message_tdata), .packet_refused(packet_refused), .message(message),
      .mu_done(mu_done), .mu(mu));

  wire key_write;
  wire [7:0] key_at;
  wire [CELLS*19-1:0] key_row;

  wattle_key #(.WIDTH(WIDTH)) key (
      .clk(aclk), .restart(zeroise || (clear && !keyed && !wiping_key)), .wipe(wiping_key),
      .put(key_put), .word(write_data), .keyed(keyed), .tr(tr), .row_write(key_write), .row_at(key_at),
      .row(key_row));

  wire hashed_write, coefficient_write, commit;
  wire [4:0] hashed_entry;
  wire [3:0] hashed_column;
  wire [1:0] part, polynomial;
  wire [7:0] loaded_row, loaded_riskiest_row;
  wire [2:0] place;
  wire [17:0] value;

  wattle_loader #(.WIDTH(WIDTH)) loader (
      .clk(aclk), .restart(zeroise || clear), .put(attempt_put), .word(write_data), .ready(loader_ready),
      .draining(loader_draining), .begun(loader_begun), .hashed_write(hashed_write),
      .hashed_entry(hashed_entry), .hashed_column(hashed_column), .write(coefficient_write),
      .part(part), .polynomial(polynomial), .row(loaded_row), .place(place), .value(value),
      .commit(commit), .riskiest_row(loaded_riskiest_row));

  wire next_wave;
  wire [4:0] entry;
  wire [2:0] lane;
  wire [7:0] queue_row, riskiest_row;
  wire [LANES*384-1:0] parts;
  wire [CELLS*18-1:0] y, w0;
  wire [CELLS-1:0] w1_is_zero;

  wattle_queue #(.LANES(LANES), .WAVES(WAVES), .WIDTH(WIDTH)) queue (
      .clk(aclk), .zeroise(zeroise), .signing(working), .erasing(erasing), .level(level),
      .hashed_write(hashed_write), .hashed_entry(hashed_entry), .hashed_column(hashed_column),
      .hashed_word(write_data), .write(coefficient_write), .part(part), .polynomial(polynomial),
      .loaded_row(loaded_row), .place(place), .value(value), .commit(commit),
      .loaded_riskiest_row(loaded_riskiest_row), .next_wave(next_wave), .entry(entry), .parts(parts),
      .spend(spend), .lane(lane), .riskiest_row(riskiest_row), .row(queue_row), .y(y), .w0(w0),
      .w1_is_zero(w1_is_zero));

  wire wave_done;
  wire [LANES*256-1:0] commitments;
  wire [LANES*1088-1:0] challenge_bytes;

  wattle_challenger #(.ROUNDS(ROUNDS), .LANES(LANES), .BYTES(STREAM_BYTES)) challenger (
      .clk(aclk), .idle(idle), .begin_message(sign_message), .begin_mu(sign_mu), .tr(tr),
      .message(message), .message_len(commands_message ? write_data[14:8] : packet_len),
      .has_beat(!commands_message), .beat_at(beat_at), .given_beat(message_tdata),
      .mu_done(mu_done), .mu(mu), .spend(spend), .next_wave(next_wave), .entry(entry),
      .parts(parts), .commitments(commitments), .wave_done(wave_done), .challenges(challenge_bytes));

  wire offered, takes, complete;
  wire [39*8-1:0] positions;
  wire [38:0] signs;

  wattle_challenges #(.LANES(LANES), .DRAWS(DRAWS)) drawn (
      .clk(aclk), .idle(idle), .new_wave(wave_done), .challenges(challenge_bytes), .offered(offered),
      .takes(takes), .complete(complete), .positions(positions), .lane(lane), .signs(signs));

  wire z_write, hints_write;
  wire [7:0] z_column;
  wire [CELLS*18-1:0] z;
  wire [CELLS-1:0] hints;

  wattle_responder #(.LANES(LANES), .WIDTH(WIDTH)) responder (
      .clk(aclk), .idle(idle), .new_wave(wave_done), .accepted(accepted), .all_rejected(all_rejected),
      .lane(lane), .key_write(key_write), .key_at(key_at), .key_row(key_row), .offered(offered),
      .takes(takes), .complete(complete), .positions(positions), .signs(signs),
      .riskiest_row(riskiest_row), .queue_row(queue_row), .y(y), .w0(w0), .w1_is_zero(w1_is_zero),
      .z_write(z_write), .z_column(z_column), .z(z), .hints_write(hints_write), .hints(hints));

  wire beat_taken = beat_read || (streaming && beat_valid && signature_tready);
  wire failed = owes && !working && !streams_mu && !ready;

  wattle_encoder #(.WIDTH(WIDTH), .BYTES(STREAM_BYTES)) encoder (
      .clk(aclk), .wipe(wiping_response && erasing), .z_write(z_write), .z_column(z_column), .z(z),
      .hints_write(hints_write), .hints(hints), .ready(ready), .commitment(commitments[256*lane+:256]),
      .valid(beat_valid), .beat(beat), .is_last(beat_is_last), .take(beat_taken));

  assign takes_last = beat_taken && beat_is_last;
  assign signature_tvalid = aresetn && (failed || (streaming && beat_valid));
  assign signature_tdata = beat;
  assign signature_tkeep = failed ? 0 : beat_is_last ? LAST_BYTES : ALL_BYTES;
  assign signature_tlast = failed || beat_is_last;
endmodule
