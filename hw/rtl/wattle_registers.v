// The register map of docs/hardware.md: which access is in turn, and what it sets off.
module wattle_registers #(
    parameter [31:0] CONFIGURATION = 0,  // with the queue's capacity in bits 15:8
    parameter BYTES = 4                  // of a beat
) (
    input                clk,
    input                reset,
    input                write,
    input  [       16:0] write_at,
    input  [        3:0] strobes,
    input  [       31:0] write_data,
    output               write_waits,
    input                read,
    input  [       16:0] read_at,
    output reg [   31:0] read_data,
    output               read_waits,
    input                signing,
    input                busy,  // signing included
    input                keyed,
    input                ready,
    input                streams,  // the request came as a packet, so its signature leaves as one
    input  [        7:0] level,
    input                ran_empty,
    input  [       15:0] cycles,
    input                loader_ready,
    input                loader_draining,
    output               key_put,
    output               attempt_put,
    input                beat_valid,
    input  [8*BYTES-1:0] beat,
    input                beat_is_last,
    output               beat_read,
    // Commands. The first two come with their write, and the others a cycle after it.
    output               sign_message,
    output               sign_mu,
    output reg           clear,
    output reg           zeroise,
    // The stream of requests.
    output               takes_requests,
    input                beat_put,
    input  [        4:0] beat_at,
    input  [8*BYTES-1:0] given_beat,
    input                packet_refused,
    output reg [  575:0] message,  // M', or mu
    input                mu_done,
    input  [      511:0] mu
);
  localparam [16:0] ID = 'h00, CONFIG = 'h04, STATUS = 'h08, COMMAND = 'h0c, SIGNATURE = 'h18,
                    CYCLES = 'h1c, STREAM = 'h20, MESSAGE = 'h40;
  // What can reveal the key has a page of its own, whatever the size of a page.
  localparam [16:0] KEY = 'h10000, ATTEMPT = 'h10004;
  localparam [7:0] SIGN_MESSAGE = 1, SIGN_MU = 2, CLEAR = 3, ZEROISE = 4, LONGEST_MESSAGE = 71;
  localparam [3:0] NO_ERROR = 0, EMPTY = 1, FULL = 2, OUT_OF_TURN = 3, BAD_ACCESS = 4;
  localparam [16:0] MESSAGE_WORDS = 18;
  localparam [31:0] BEAT_WORDS = BYTES / 4, LAST_WORD = 604 % BEAT_WORDS;

  reg [3:0] error;
  reg [3:0] word;  // of the beat

  wire [7:0] command = write_data[7:0];
  wire whole_word = &strobes && write_at[1:0] == 0;
  wire to_command = whole_word && write_at == COMMAND && write_data[31:16] == 0;
  wire to_sign = to_command && (command == SIGN_MESSAGE || command == SIGN_MU)
               && write_data[15:8] <= LONGEST_MESSAGE;
  wire to_clear = to_command && command == CLEAR;
  wire to_zeroise = to_command && command == ZEROISE;
  wire to_key = whole_word && write_at == KEY;
  wire to_attempt = whole_word && write_at == ATTEMPT;
  wire to_message = whole_word && write_at >= MESSAGE && write_at < MESSAGE + 4 * MESSAGE_WORDS;

  // After an error nothing is taken until CLEAR. A load that lost a word must not go on: the attempt
  // that came of it would give the key away.
  wire in_turn = error == NO_ERROR && !busy && !ready;
  reg [3:0] refusal;

  always @* begin
    // A bridge may send a write without strobes, which writes nothing.
    if (to_zeroise || strobes == 0) refusal = NO_ERROR;
    else if (to_clear) refusal = signing ? OUT_OF_TURN : NO_ERROR;
    else if (!(to_sign || to_key || to_attempt || to_message)) refusal = BAD_ACCESS;
    else if (!in_turn || keyed == to_key) refusal = OUT_OF_TURN;
    else if (to_attempt && level == CONFIGURATION[15:8]) refusal = FULL;
    else refusal = NO_ERROR;
  end

  wire taken = write && refusal == NO_ERROR;
  wire readable = ready && !streams;
  wire reads_signature = read && read_at == SIGNATURE && readable;

  assign key_put = taken && to_key;
  assign attempt_put = taken && to_attempt;
  assign sign_message = taken && to_sign && command == SIGN_MESSAGE;
  assign sign_mu = taken && to_sign && command == SIGN_MU;
  assign takes_requests = in_turn && keyed && !write && !clear && !zeroise && !reset;
  // The loader is at most a few cycles behind, and no other access sees that.
  assign write_waits = write_at == ATTEMPT ? !loader_ready : loader_draining;
  assign read_waits = loader_draining || (read_at == SIGNATURE && readable && !beat_valid);
  assign beat_read = reads_signature && word == (beat_is_last ? LAST_WORD[3:0] : BEAT_WORDS[3:0] - 4'd1);

  reg [3:0] read_refusal;
  integer w;

  always @* begin
    read_refusal = NO_ERROR;
    read_data = 0;
    case (read_at)
      ID: read_data = {"WTL", 8'd2};
      CONFIG: read_data = CONFIGURATION;
      STREAM: read_data = BYTES;
      STATUS: read_data = {16'd0, level, error, 1'b0, ready, keyed, busy};
      CYCLES: read_data = {16'd0, cycles};
      SIGNATURE: if (!readable) read_refusal = OUT_OF_TURN;
      default: read_refusal = BAD_ACCESS;
    endcase
    for (w = 0; w < BEAT_WORDS; w = w + 1)
      if (read_at == SIGNATURE && readable && word == w[3:0]) read_data = beat[32*w+:32];
  end

  // A word of the message comes from a write, from a beat, or from mu.
  wire stores = taken && to_message;
  wire [31:0] steering = stores ? write_data : {32{mu_done}};

  genvar n;
  generate
    for (n = 0; n < MESSAGE_WORDS; n = n + 1) begin : words
      wire [31:0] chosen;
      wattle_choice choice (
          .direct(stores), .steering(steering), .if_one(mu[32*(n%16)+:32]),
          .if_zero(given_beat[32*(n%BEAT_WORDS)+:32]), .chosen(chosen));

      always @(posedge clk)
        if (stores ? write_at[7:2] == MESSAGE[7:2] + n[5:0]
                   : mu_done || (beat_put && {27'd0, beat_at} == n / BEAT_WORDS))
          message[32*n+:32] <= chosen;
    end
  endgenerate

  always @(posedge clk) begin
    clear <= taken && to_clear;
    zeroise <= reset || (taken && to_zeroise);
    if (reads_signature) word <= word + 1;
    if (beat_read || !ready) word <= 0;

    if (error == NO_ERROR) begin
      if (write) error <= refusal;
      if (read) error <= read_refusal;
      if (packet_refused) error <= BAD_ACCESS;
      if (ran_empty) error <= EMPTY;
    end
    if (clear || zeroise) error <= NO_ERROR;
  end
endmodule
