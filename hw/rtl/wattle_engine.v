// The online phase of ML-DSA-44 signing, behind an AXI4-Lite bus. docs/hardware.md has the registers.
module wattle_engine #(
    parameter ROUNDS = 1,  // of Keccak in each cycle: 1, 2, 3, 4 or 6
    parameter LANES = 1,   // attempts in flight: 1 to 8
    parameter DRAWS = 1,   // bytes that a sampler takes in each cycle: 1, 2 or 4
    parameter WIDTH = 1,   // columns of all the products in each cycle: 1, 2, 4 or 8
    parameter WAVES = 32   // the queue holds WAVES * LANES attempts: 8 to 255, in 2 waves or more
) (
    input         aclk,
    input         aresetn,  // synchronous; it zeroises
    input  [ 7:0] awaddr,
    input         awvalid,
    output        awready,
    input  [31:0] wdata,
    input  [ 3:0] wstrb,
    input         wvalid,
    output        wready,
    output [ 1:0] bresp,
    output        bvalid,
    input         bready,
    input  [ 7:0] araddr,
    input         arvalid,
    output        arready,
    output [31:0] rdata,
    output [ 1:0] rresp,
    output        rvalid,
    input         rready,
    output        irq       // a signature is ready
);
  localparam CELLS = 4 * WIDTH, LOW = $clog2(WIDTH);
  localparam [31:0] CAPACITY = WAVES * LANES;

  // A request: mu unless it is given, then wave after wave until one has a signature or none is left.
  wire sign_message, sign_mu, clear, zeroise;
  wire mu_done, wave_done, accepted, all_rejected, takes_last, erasing;
  wire [7:0] level;
  reg working, wants_wave, ready, wiping_key, wiping_response;
  reg [15:0] cycles;

  wire signing = working || sign_message || sign_mu;
  wire idle = !signing || zeroise;
  wire spend = wants_wave && level >= LANES[7:0] && !zeroise;
  wire ran_empty = wants_wave && !spend;

  always @(posedge aclk) begin
    wants_wave <= sign_mu || mu_done || all_rejected;
    working <= signing && !accepted && !ran_empty;
    ready <= accepted || (ready && !takes_last && !clear);
    // The first cycle was the bus's.
    if (signing) cycles <= working ? cycles + 1 : 2;
    // A rejected response goes with its attempt; an accepted one has replaced all before it.
    wiping_key <= wiping_key && erasing;
    wiping_response <= ran_empty || (wiping_response && erasing);
    if (zeroise) begin
      {working, wants_wave, ready, cycles} <= 0;
      {wiping_key, wiping_response} <= 2'b11;
    end
  end

  assign irq = ready;
  assign {bresp, rresp} = 0;

  wire write, write_waits, read, read_waits;
  wire [7:0] write_at, read_at;
  wire [3:0] strobes;
  wire [31:0] write_data, read_data;

  wattle_axi_lite bus (
      .aclk(aclk), .aresetn(aresetn), .awaddr(awaddr), .awvalid(awvalid), .awready(awready),
      .wdata(wdata), .wstrb(wstrb), .wvalid(wvalid), .wready(wready), .bvalid(bvalid),
      .bready(bready), .araddr(araddr), .arvalid(arvalid), .arready(arready), .rdata(rdata),
      .rvalid(rvalid), .rready(rready), .write(write), .write_at(write_at), .write_data(write_data),
      .strobes(strobes), .write_waits(write_waits || zeroise), .read(read), .read_at(read_at),
      .read_waits(read_waits || zeroise), .read_data(read_data));

  wire keyed, key_put, attempt_put, loader_ready, loader_draining, signature_valid, signature_take;
  wire [31:0] signature_word;
  wire [6:0] message_len;
  wire [575:0] message;
  wire [511:0] mu, tr;

  wattle_registers #(
      .CONFIGURATION({WIDTH[3:0], DRAWS[3:0], ROUNDS[7:0], CAPACITY[7:0], LANES[7:0]})
  ) registers (
      .clk(aclk), .reset(!aresetn), .write(write), .write_at(write_at), .strobes(strobes),
      .write_data(write_data), .write_waits(write_waits), .read(read), .read_at(read_at),
      .read_data(read_data), .read_waits(read_waits), .signing(signing),
      .busy(signing || erasing || wiping_key), .keyed(keyed), .ready(ready), .level(level),
      .ran_empty(ran_empty), .cycles(cycles), .loader_ready(loader_ready),
      .loader_draining(loader_draining), .signature_valid(signature_valid),
      .signature_word(signature_word), .key_put(key_put), .attempt_put(attempt_put),
      .signature_take(signature_take), .sign_message(sign_message), .sign_mu(sign_mu),
      .clear(clear), .zeroise(zeroise), .message_len(message_len), .message(message),
      .mu_done(mu_done), .mu(mu));

  wire key_write;
  wire [7:0] key_at;
  wire [CELLS*19-1:0] key_row;

  wattle_key #(.WIDTH(WIDTH)) key (
      .clk(aclk), .restart(zeroise || (clear && !keyed && !wiping_key)), .wipe(wiping_key),
      .put(key_put), .word(write_data), .keyed(keyed), .tr(tr), .row_write(key_write), .row_at(key_at),
      .row(key_row));

  wire hashed_write, coefficient_write, commit;
  wire [2:0] hashed_block;
  wire [5:0] hashed_column;
  wire [11:0] index;
  wire [17:0] value;
  wire [7:0] riskiest_column;

  wattle_loader loader (
      .clk(aclk), .restart(zeroise || clear), .put(attempt_put), .word(write_data), .ready(loader_ready),
      .draining(loader_draining), .hashed_write(hashed_write), .hashed_block(hashed_block),
      .hashed_column(hashed_column), .write(coefficient_write), .index(index), .value(value),
      .commit(commit), .riskiest_column(riskiest_column));

  wire [2:0] block, queue_lane, lane;
  wire [7:LOW] queue_row, response_at;
  wire [LANES*1088-1:0] blocks;
  wire [LANES*8-1:0] riskiest_columns;
  wire [CELLS*18-1:0] y, w0;
  wire [CELLS-1:0] w1_is_zero;

  wattle_queue #(.LANES(LANES), .WAVES(WAVES), .WIDTH(WIDTH)) queue (
      .clk(aclk), .zeroise(zeroise), .signing(signing), .erasing(erasing), .level(level),
      .hashed_write(hashed_write), .hashed_block(hashed_block), .hashed_column(hashed_column),
      .hashed_word(write_data), .write(coefficient_write), .index(index), .value(value),
      .commit(commit), .riskiest_column(riskiest_column), .spend(spend), .block(block),
      .blocks(blocks), .riskiest_columns(riskiest_columns), .lane(queue_lane), .row(queue_row),
      .y(y), .w0(w0), .w1_is_zero(w1_is_zero));

  wire [LANES-1:0] complete;
  wire [LANES*256-1:0] commitments;
  wire [LANES*39*8-1:0] positions;
  wire [LANES*39-1:0] signs;

  wattle_challenger #(.ROUNDS(ROUNDS), .LANES(LANES), .DRAWS(DRAWS)) challenger (
      .clk(aclk), .idle(idle), .begin_mu(sign_message && !zeroise), .tr(tr), .message(message),
      .message_len(message_len), .mu_done(mu_done), .mu(mu), .begin_wave(spend), .block(block),
      .blocks(blocks), .wave_done(wave_done), .complete(complete), .commitments(commitments),
      .positions(positions), .signs(signs));

  wire response_write;
  wire [CELLS*19-1:0] response_row;

  wattle_responder #(.LANES(LANES), .WIDTH(WIDTH)) responder (
      .clk(aclk), .idle(idle), .start(wave_done), .accepted(accepted), .all_rejected(all_rejected),
      .lane(lane), .key_write(key_write), .key_at(key_at), .key_row(key_row), .complete(complete),
      .positions(positions), .signs(signs), .riskiest_columns(riskiest_columns),
      .queue_lane(queue_lane), .queue_row(queue_row), .y(y), .w0(w0), .w1_is_zero(w1_is_zero),
      .response_write(response_write), .response_at(response_at), .response_row(response_row));

  reg [255:0] commitment;
  integer l;

  always @* begin
    commitment = commitments[255:0];
    for (l = 1; l < LANES; l = l + 1) if (lane == l[2:0]) commitment = commitments[256*l+:256];
  end

  wattle_encoder #(.WIDTH(WIDTH)) encoder (
      .clk(aclk), .wipe(wiping_response && erasing), .write(response_write), .write_at(response_at),
      .write_row(response_row), .ready(ready), .commitment(commitment), .valid(signature_valid),
      .word(signature_word), .take(signature_take), .takes_last(takes_last));
endmodule
