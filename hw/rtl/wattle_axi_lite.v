// An AXI4-Lite slave, as plain register accesses. It holds one write and one read, carries each out
// once the registers no longer ask it to wait, and answers in that same cycle. No output follows a
// channel's input within a cycle. A write of part of a word is answered SLVERR. Every other response
// is OKAY: a refused access shows in STATUS, where it does not trap the processor.
module wattle_axi_lite (
    input             aclk,
    input             aresetn,
    input      [16:0] awaddr,
    input             awvalid,
    output reg        awready,
    input      [31:0] wdata,
    input      [ 3:0] wstrb,
    input             wvalid,
    output reg        wready,
    output     [ 1:0] bresp,
    output            bvalid,
    input             bready,
    input      [16:0] araddr,
    input             arvalid,
    output reg        arready,
    output     [31:0] rdata,
    output            rvalid,
    input             rready,
    output            write,
    output reg [16:0] write_at,
    output reg [31:0] write_data,
    output reg [ 3:0] strobes,
    input             write_waits,
    output            read,
    output reg [16:0] read_at,
    input             read_waits,
    input      [31:0] read_data
);
  // Carried out, and the master has yet to take the answer.
  reg written, was_read;
  reg [31:0] answer;

  assign write = aresetn && !awready && !wready && !written && !write_waits;
  // One access in a cycle, so that none can meet the other's effect halfway.
  assign read = aresetn && !arready && !was_read && !read_waits && !write;
  assign bresp = {strobes != 0 && strobes != 4'hf, 1'b0};
  assign bvalid = write || (aresetn && written);
  assign rvalid = read || (aresetn && was_read);
  assign rdata = read ? read_data : answer;

  always @(posedge aclk) begin
    if (awready && awvalid) {awready, write_at} <= {1'b0, awaddr};
    if (wready && wvalid) {wready, strobes, write_data} <= {1'b0, wstrb, wdata};
    written <= bvalid && !bready;
    // The word may be secret.
    if ((bvalid && bready) || !aresetn) {awready, wready, write_data} <= {2'b11, 32'd0};

    if (arready && arvalid) {arready, read_at} <= {1'b0, araddr};
    was_read <= rvalid && !rready;
    answer <= aresetn ? rdata : 0;
    if ((rvalid && rready) || !aresetn) arready <= 1;
  end
endmodule
